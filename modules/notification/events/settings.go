package events

// Settings are one user's. What is absent follows the shop's.
type Settings struct {
	TimeZone   string     `json:"time_zone,omitempty" maxLength:"64" doc:"An IANA name such as Europe/Berlin."`
	DailyCap   *int       `json:"daily_cap,omitzero" minimum:"0" maximum:"10000" doc:"Marketing notifications a calendar day."`
	Email      string     `json:"email,omitempty" maxLength:"254"`
	Locale     string     `json:"locale,omitempty" maxLength:"35" doc:"A language tag such as en or zh-CN."`
	QuietHours QuietHours `json:"quiet_hours,omitzero" doc:"Marketing waits until they end."`
	Muted      bool       `json:"muted" required:"false" doc:"Marketing is suppressed."`
}

// QuietHours is a span of each day on the user's own clock. It may cross midnight.
type QuietHours struct {
	Start string `json:"start" pattern:"^([01][0-9]|2[0-3]):[0-5][0-9]$" patternDescription:"a time of day such as 22:00"`
	End   string `json:"end" pattern:"^([01][0-9]|2[0-3]):[0-5][0-9]$" patternDescription:"a time of day such as 08:00"`
}

// SettingsSaved says that a user's settings changed, and gives them all.
type SettingsSaved struct {
	UserID string `json:"user_id"`
	Settings
}

// Stream implements event.Fact.
func (s SettingsSaved) Stream() string { return "user/" + s.UserID }

// Text is what a notification says in one locale.
type Text struct {
	Title string `json:"title" minLength:"1" maxLength:"200"`
	Body  string `json:"body" required:"false" maxLength:"10000"`
	Link  string `json:"link,omitempty" maxLength:"2000"`
}

// TemplateRef says which template an event is about.
type TemplateRef struct {
	Name string `json:"name"`
}

// Stream implements event.Fact.
func (r TemplateRef) Stream() string { return "template/" + r.Name }

// TemplateSaved says that a template was made or replaced.
type TemplateSaved struct {
	TemplateRef
	Locales map[string]Text `json:"locales" doc:"Empty for a built-in template that keeps its own texts."`
	Enabled bool            `json:"enabled"`
}

// TemplateDeleted says that a template is gone or, if built in, is as it came.
type TemplateDeleted struct{ TemplateRef }
