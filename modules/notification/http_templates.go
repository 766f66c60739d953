package notification

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/modules/notification/internal/template"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/web"
)

// maxTemplates lets their names be sorted in memory.
const maxTemplates = 1000

var errTemplateNotFound = problem.NotFound("template_not_found", "There is no template with this name.")

// TemplatePath is embedded in the input of each route of one template.
type TemplatePath struct {
	Name string `path:"name"`
}

type templateView struct {
	Name      string                 `json:"name"`
	Enabled   bool                   `json:"enabled"`
	BuiltIn   bool                   `json:"built_in" doc:"Shopbell sends it by itself."`
	Variables []string               `json:"variables" doc:"Those that it uses or, if built in, may use."`
	Locales   map[string]events.Text `json:"locales"`
}

func templateViewOf(name string, saved *events.TemplateSaved) (templateView, error) {
	original, builtIn := template.BuiltIns[name]
	v := templateView{Name: name, BuiltIn: builtIn, Variables: original.Variables}
	if v.Locales, v.Enabled = template.Resolve(name, saved); v.Locales == nil {
		return v, errTemplateNotFound
	} else if !builtIn {
		v.Variables = template.Variables(v.Locales)
	}
	return v, nil
}

func (m *module) getTemplate(ctx context.Context, in *TemplatePath) (templateView, error) {
	saved, err := templates.Find(ctx, m.journal.DB, in.Name)
	if err != nil {
		return templateView{}, err
	}
	return templateViewOf(in.Name, saved)
}

// listTemplates goes by name, so its cursor counts the templates before the page.
func (m *module) listTemplates(ctx context.Context, in *struct{ web.Paging }) (page web.Page[templateView], err error) {
	var names []string
	if err := templates.From(m.journal.DB).Column("id").Scan(ctx, &names); err != nil {
		return page, err
	}
	names = slices.AppendSeq(names, maps.Keys(template.BuiltIns))
	slices.Sort(names)
	names = slices.Compact(names)
	if names = names[min(in.Cursor.Last, int64(len(names))):]; len(names) > in.Limit {
		names, page.NextCursor.Last = names[:in.Limit], in.Cursor.Last+int64(in.Limit)
	}
	for _, name := range names {
		if v, err := m.getTemplate(ctx, &TemplatePath{name}); err == nil {
			page.Items = append(page.Items, v)
		} else if !errors.Is(err, errTemplateNotFound) { // deleted meanwhile
			return page, err
		}
	}
	return page, nil
}

type templateBody struct {
	Locales map[string]events.Text `json:"locales,omitempty" maxProperties:"100" doc:"By language tag. With none, the template keeps the texts that it has."`
	Enabled *bool                  `json:"enabled,omitzero" doc:"False switches it off, until true is sent."`
	// Bare holds the locales that stand in the body itself.
	Bare map[string]events.Text `json:",embed" hidden:"true" required:"false"`
}

// TransformSchema implements huma.SchemaTransformer.
func (templateBody) TransformSchema(_ huma.Registry, s *huma.Schema) *huma.Schema {
	delete(s.Properties, "Bare")
	s.Description = "The locales may also stand in the body itself, with no locales around them."
	s.AdditionalProperties, s.MaxProperties = s.Properties["locales"].AdditionalProperties, s.Properties["locales"].MaxProperties
	return s
}

func (m *module) putTemplate(ctx context.Context, in *struct {
	TemplatePath
	Body templateBody
},
) (templateView, error) {
	at, locales := "body.locales", in.Body.Locales
	if len(in.Body.Bare) > 0 {
		if len(locales) > 0 {
			return templateView{}, problem.Invalid("body."+slices.Min(slices.Collect(maps.Keys(in.Body.Bare))), "expected every locale inside locales, or none")
		}
		at, locales = "body", in.Body.Bare
	}
	locales, err := template.Tidy(at, in.Name, locales)
	if err != nil {
		return templateView{}, err
	}
	return journal.Do(ctx, m.journal, journal.Command[templateView]{Decide: func(tx *journal.Tx) (templateView, error) {
		var others int
		tx.Must(templates.Query(tx).ColumnExpr("count(*)").Where("id <> ?", in.Name).Scan(tx.Context(), &others))
		if others >= maxTemplates {
			return templateView{}, problem.Conflict("too_many_templates", "There are %d templates already; delete one first.", maxTemplates)
		}
		saved, err := template.Save(in.Name, templates.Get(tx, in.Name), locales, in.Body.Enabled)
		if err != nil {
			return templateView{}, err
		}
		tx.Emit(saved)
		return templateViewOf(in.Name, &saved)
	}})
}

func (m *module) deleteTemplate(ctx context.Context, in *TemplatePath) (struct{}, error) {
	return journal.Do(ctx, m.journal, journal.Command[struct{}]{Decide: func(tx *journal.Tx) (struct{}, error) {
		saved := templates.Get(tx, in.Name)
		if saved != nil {
			tx.Emit(events.TemplateDeleted{TemplateRef: saved.TemplateRef})
		}
		_, err := templateViewOf(in.Name, saved)
		return struct{}{}, err
	}})
}
