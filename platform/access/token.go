package access

import (
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/shopbell/shopbell/platform/clock"
)

type claims struct {
	jwt.RegisteredClaims
	Segments []string `json:"segments,omitempty"`
}

// Token issues a shopper's credential, which every replica can check.
func (g *Guard) Token(user string, segments []string, ttl clock.Duration) (token string, expires clock.Time, err error) {
	until := jwt.NewNumericDate(g.now().Add(ttl).Std())
	c := claims{jwt.RegisteredClaims{Subject: user, ExpiresAt: until}, segments}
	token, err = jwt.NewWithClaims(jwt.SigningMethodHS256, c).SignedString(g.secret)
	return token, clock.From(until.Time), err
}

// CheckToken returns the shopper whom a token stands for, or nil.
func (g *Guard) CheckToken(token string) *Caller {
	var c claims
	_, err := jwt.ParseWithClaims(token, &c, func(*jwt.Token) (any, error) { return g.secret, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithExpirationRequired(),
		jwt.WithTimeFunc(func() time.Time { return g.now().Std() }))
	if err != nil {
		return nil
	}
	return &Caller{Name: "shopper", Scope: Shopper, User: c.Subject, Segments: c.Segments, Expires: clock.From(c.ExpiresAt.Time)}
}
