// Package problem is the program's one error vocabulary. A Problem is a refusal
// that a caller can act on, and is sent as an RFC 9457 document. Any other error
// is our own fault and its text never reaches a caller.
package problem

import (
	"errors"
	"fmt"
	"net/http"
)

// Problem is a refusal with a stable code. Treat it as immutable: the common
// ones are shared package variables.
type Problem struct {
	Status int     `json:"status"`
	Title  string  `json:"title"`
	Code   string  `json:"code" doc:"Stable; branch on this."`
	Detail string  `json:"detail" doc:"For people; the wording may change."`
	Errors []Field `json:"errors,omitempty"`
	// Extra holds the members that only some codes carry, such as order_id.
	Extra map[string]string `json:",embed" hidden:"true"`

	_ struct{} `additionalProperties:"true"`
}

// Field names one bad part of a request.
type Field struct {
	Location string `json:"location" example:"body.items[0].quantity"`
	Message  string `json:"message"`
}

// New makes a problem with any status. Prefer the named constructors.
func New(status int, code, format string, args ...any) *Problem {
	return &Problem{Status: status, Title: http.StatusText(status), Code: code, Detail: fmt.Sprintf(format, args...)}
}

// Invalid refuses the input at a location such as "body.items[0].sku" or "query.cursor".
func Invalid(location, format string, args ...any) *Problem {
	message := fmt.Sprintf(format, args...)
	p := New(http.StatusUnprocessableEntity, "invalid_input", "%s: %s", location, message)
	p.Errors = []Field{{Location: location, Message: message}}
	return p
}

// NotFound says that the thing addressed does not exist.
func NotFound(code, format string, args ...any) *Problem {
	return New(http.StatusNotFound, code, format, args...)
}

// Conflict refuses a well-formed request that the present state does not allow.
func Conflict(code, format string, args ...any) *Problem {
	return New(http.StatusConflict, code, format, args...)
}

// TooMany sheds load; the same request may be sent again shortly.
func TooMany(code, format string, args ...any) *Problem {
	return New(http.StatusTooManyRequests, code, format, args...)
}

// Unavailable reports a passing fault; the same request may be sent again shortly.
func Unavailable(code, format string, args ...any) *Problem {
	return New(http.StatusServiceUnavailable, code, format, args...)
}

// With returns a copy that carries one more member.
func (p *Problem) With(name, value string) *Problem {
	with := *p
	with.Extra = map[string]string{name: value}
	for k, v := range p.Extra {
		if k != name {
			with.Extra[k] = v
		}
	}
	return &with
}

func (p *Problem) Error() string { return p.Detail }

// Is matches by code, so errors.Is sees through With and differing details.
func (p *Problem) Is(target error) bool {
	other, ok := target.(*Problem)
	return ok && other.Code == p.Code
}

// GetStatus is how huma learns the status.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType is how huma learns the media type.
func (*Problem) ContentType(string) string { return "application/problem+json" }

// Of returns the problem in err's chain, or nil.
func Of(err error) *Problem {
	p, _ := errors.AsType[*Problem](err)
	return p
}

// Passing reports whether trying again later may succeed with nothing changed.
func Passing(err error) bool {
	p := Of(err)
	return p != nil && (p.Status == http.StatusServiceUnavailable || p.Status == http.StatusTooManyRequests)
}
