// Package control plans and runs packages: the order of their tasks, the values those see, and the
// scope that each commits. What happens inside a data flow belongs in package flow.
//
// Each kind of task is a file named after it, and a line in [Kinds]. Its plan function fills in a
// [TaskPlan] through a planner, without I/O.
//
// Ahead of a run, a survey plans every task in the order of their turns, which gives a [Plan] and its
// problems. A [Run] then passes a frame down the containers. A schedule follows the arrows, and each
// task is planned again before it does its work.
//
// A run keeps two accounts. A record sums up all the runs of one task, for the [Report]. A step is one
// turn of a task or pass of a loop, which the [Journal] notes, and which a resumed run finds in its [Past].
package control
