package process

import "syscall"

// dieWithThread has the system kill a program when the thread that starts it ends, as it does with a killed run.
func dieWithThread(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
