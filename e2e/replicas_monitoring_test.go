package e2e_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/testkit"
)

func TestAlertsAndTheDashboardUseMetricsThatExist(t *testing.T) {
	s := serve(t)
	s.Post("/v1/seckill/sales", M{
		"id": "launch", "title": "Launch day", "currency": "USD", "pay_within": "1s", "pay_grace": "0s",
		"items": []M{{"sku": "kettle", "title": "Kettle", "price": 1999, "stock": 1}},
	}).Is(201)
	s.Post("/v1/seckill/sales/launch/reservations", M{"user_id": "ada"}).Is(201)
	for _, file := range []string{"prometheus/alerts.yml", "grafana/shopbell.json"} {
		text, err := os.ReadFile("../deployments/" + file)
		require.NoError(t, err)
		names := regexp.MustCompile(`shopbell_\w+`).FindAllString(string(text), -1)
		require.NotEmpty(t, names)
		for _, name := range names {
			testkit.Await(t, name+" of "+file, func() (bool, any) {
				scraped := s.Get("/metrics").Is(200).Body
				return strings.Contains(scraped, "\n"+name+"{") || strings.Contains(scraped, "\n"+name+" "), "no such metric"
			})
		}
	}
}
