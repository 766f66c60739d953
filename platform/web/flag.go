package web

import (
	"errors"
	"strconv"

	"github.com/danielgtaylor/huma/v2"
)

// Flag is a query parameter that is true, false or, with neither set, left out.
type Flag struct{ True, False bool }

// UnmarshalText also takes True and 1, as Python and PHP write true in a query.
func (f *Flag) UnmarshalText(text []byte) error {
	value, err := strconv.ParseBool(string(text))
	if err != nil {
		return errors.New("expected true or false")
	}
	*f = Flag{value, !value}
	return nil
}

// Schema implements huma.SchemaProvider. It only documents: unmarshalling does the checks.
func (Flag) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Extensions: map[string]any{"type": huma.TypeBoolean}}
}
