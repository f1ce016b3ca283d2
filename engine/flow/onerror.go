package flow

// The values of the onError setting.
const (
	Fail     = "fail"
	Ignore   = "ignore"
	Redirect = "redirect"
)

// ErrorHandling is embedded in the settings of every kind that has an error output.
type ErrorHandling struct {
	OnError string `json:"onError,omitempty" label:"On a row error" default:"fail" choices:"fail=Fail the data flow|redirect=Redirect the row to the error output|ignore=Ignore it" help:"Ignoring passes the row on with NULL for the bad value, or leaves out a row that is bad as a whole or cannot be written. Either way it is counted."`
}

// Handling gives the planner and the editors the embedded settings.
func (h *ErrorHandling) Handling() *ErrorHandling { return h }

// HandlesErrors is settings that embed ErrorHandling.
type HandlesErrors interface{ Handling() *ErrorHandling }
