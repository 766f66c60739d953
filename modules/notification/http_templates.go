package notification

import (
	"context"
	"maps"
	"slices"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/modules/notification/internal/template"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/web"
)

// maxTemplates lets their list be one page.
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

func (m *module) listTemplates(ctx context.Context, _ *struct{}) (page web.Page[templateView], err error) {
	saved, err := templates.List(ctx, m.journal.DB, func(q *bun.SelectQuery) *bun.SelectQuery { return q })
	if err != nil {
		return page, err
	}
	byName := map[string]*events.TemplateSaved{}
	for name := range template.BuiltIns {
		byName[name] = nil
	}
	for _, t := range saved {
		byName[t.Name] = t
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		v, _ := templateViewOf(name, byName[name]) // each of them exists
		page.Items = append(page.Items, v)
	}
	return page, nil
}

type templateBody struct {
	Locales map[string]events.Text `json:"locales,omitempty" maxProperties:"100" doc:"By language tag. A built-in template keeps its own texts if there are none."`
	Enabled *bool                  `json:"enabled,omitzero" doc:"False switches it off."`
}

func (m *module) putTemplate(ctx context.Context, in *struct {
	TemplatePath
	Body templateBody
},
) (templateView, error) {
	saved, err := template.Save(in.Name, in.Body.Locales, in.Body.Enabled == nil || *in.Body.Enabled)
	if err != nil {
		return templateView{}, err
	}
	return journal.Do(ctx, m.journal, journal.Command[templateView]{Decide: func(tx *journal.Tx) (templateView, error) {
		var others int
		tx.Must(templates.Query(tx).ColumnExpr("count(*)").Where("id <> ?", in.Name).Scan(tx.Context(), &others))
		if others >= maxTemplates {
			return templateView{}, problem.Conflict("too_many_templates", "There are %d templates already; delete one first.", maxTemplates)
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
