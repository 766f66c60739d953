package notification

import (
	"cmp"
	"errors"
	"maps"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/goccy/go-json/jsontext"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/modules/notification/internal/template"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
)

// Content is what a request asks to be said: a text of its own, or a template's.
type Content struct {
	Title    string           `json:"title,omitempty" maxLength:"200" doc:"Needed unless there is a template."`
	Body     string           `json:"body,omitempty" maxLength:"10000"`
	Link     string           `json:"link,omitempty" maxLength:"2000" doc:"Takes the place of the template's."`
	Template string           `json:"template,omitempty" maxLength:"128"`
	Data     map[string]value `json:"data,omitempty" maxProperties:"100" doc:"Values for {{name}} in the template, or in title, body and link."`
}

// value is a JSON string, number or boolean, as the text that it was written with.
type value string

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (v *value) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if kind := d.PeekKind(); kind == '{' || kind == '[' {
		return errors.New("expected a string, a number or a boolean")
	}
	token, err := d.ReadToken()
	if err == nil && token.Kind() != 'n' {
		*v = value(token.String())
	}
	return err
}

// Schema implements huma.SchemaProvider. It only documents: unmarshalling does the checks.
func (value) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Extensions: map[string]any{"type": []string{"string", "number", "boolean", "null"}}}
}

func (c *Content) data() map[string]string {
	data := make(map[string]string, len(c.Data))
	for name, v := range c.Data {
		data[name] = string(v)
	}
	return data
}

func (c *Content) own() events.Text { return events.Text{Title: c.Title, Body: c.Body, Link: c.Link} }

// check refuses what is wrong whatever the templates are. A literal text has no placeholders.
func (c *Content) check(at string, literal bool) error {
	switch {
	case c.Template != "" && c.Title+c.Body != "":
		return problem.Invalid(at+".template", "expected either a template or a title and body, not both")
	case c.Template == "" && strings.TrimSpace(c.Title) == "":
		return problem.Invalid(at+".title", "expected a title, or a template")
	case literal:
		return template.CheckLink(at+".link", c.Link)
	}
	return template.Check(at, c.own(), nil)
}

func (c *Content) want(tx *journal.Tx) {
	if c.Template != "" {
		templates.Want(tx, c.Template)
	}
}

// locales returns the texts to choose from, in a map of their own.
func (c *Content) locales(tx *journal.Tx, at string) (map[string]events.Text, error) {
	if c.Template == "" {
		return map[string]events.Text{template.AnyLocale: c.own()}, nil
	}
	locales, enabled := template.Resolve(c.Template, templates.Get(tx, c.Template))
	if locales == nil {
		return nil, problem.Invalid(at+".template", "there is no template named %q", c.Template)
	} else if !enabled {
		return nil, problem.Conflict("template_disabled", "The template %q is switched off.", c.Template)
	}
	locales = maps.Clone(locales)
	for locale, text := range locales {
		text.Link = cmp.Or(c.Link, text.Link)
		locales[locale] = text
	}
	return locales, nil
}
