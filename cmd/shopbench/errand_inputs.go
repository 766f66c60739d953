package main

import (
	"fmt"
	"regexp"
	"strconv"
	"time"
)

var placeholder = regexp.MustCompile(`\{[a-z]+\}`)

// filler appends a value for request n.
type filler func(text []byte, n int) []byte

// pattern is a path or a body, cut at its placeholders.
type pattern []filler

func (p pattern) fill(text []byte, n int) []byte {
	for _, part := range p {
		text = part(text, n)
	}
	return text
}

// inputs are what one errand's placeholders stand for: varied values, and the things that it has made.
type inputs struct {
	firstUser int
	fillers   map[string]filler
	made      map[string][]string
}

var words = []string{
	"kettle", "half price", "until midnight", "限时抢购", "Café crème", "XL", "双十一满三百减五十", "free delivery", "2-pack",
	"stainless steel", "您的订单已发货", "members only", "新品", "while stocks last", "1.7 L", "walnut",
}

func newInputs(firstUser int, history sale) *inputs {
	random := func(n, below int) int { return int(scatter(uint64(firstUser+n)) >> 8 % uint64(below)) }
	phrase := func(most int) filler {
		return func(text []byte, n int) []byte {
			for i := range 1 + random(n, most) {
				text = append(append(text, words[random(n*most+i, len(words))]...), ' ')
			}
			return text[:len(text)-1]
		}
	}
	in := &inputs{firstUser: firstUser, made: map[string][]string{"began": {time.Now().UTC().Format("2006-01-02T15:04:05.000Z")}}}
	in.fillers = map[string]filler{
		"user":   func(text []byte, n int) []byte { return appendBuyer(text, firstUser+n) },
		"stored": func(text []byte, n int) []byte { return appendBuyer(text, history.firstBuyer+random(n, history.stock)) },
		"title":  phrase(6),
		"text":   phrase(30),
		"price":  func(text []byte, n int) []byte { return strconv.AppendInt(text, int64(100+random(n, 50_000)), 10) },
		"position": func(text []byte, n int) []byte { // anywhere in the log whose head the errand has read
			head, _ := strconv.Atoi(in.made["head"][0])
			return strconv.AppendInt(text, int64(random(n, head)), 10)
		},
	}
	return in
}

func (in *inputs) compile(text string) (p pattern, err error) {
	literals := placeholder.Split(text, -1)
	p = pattern{oneOf(literals[0])}
	for i, braced := range placeholder.FindAllString(text, -1) {
		name := braced[1 : len(braced)-1]
		fill := in.fillers[name]
		if things := in.made[name]; len(things) > 0 {
			fill = oneOf(things...)
		} else if fill == nil {
			return nil, fmt.Errorf("nothing has made %s", braced)
		}
		p = append(p, fill, oneOf(literals[i+1]))
	}
	return p, nil
}

func oneOf(values ...string) filler {
	return func(text []byte, n int) []byte { return append(text, values[n%len(values)]...) }
}
