package server

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/agentcard/agentcard/internal/catalog"
)

const (
	healthPattern = "GET /healthz"
	readyPattern  = "GET /readyz"
	probePatience = 2 * time.Second
)

type counts struct {
	requests            *prometheus.HistogramVec
	refreshes, webhooks *prometheus.CounterVec
}

func (s *Server) mountMonitoring() {
	s.Metrics = prometheus.NewRegistry()
	s.Metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	metric := promauto.With(s.Metrics)
	s.counts = counts{
		metric.NewHistogramVec(prometheus.HistogramOpts{Name: "agentcard_http_request_duration_seconds", Help: "Requests, by route and status."}, []string{"route", "status"}),
		metric.NewCounterVec(prometheus.CounterOpts{Name: "agentcard_refreshes_total", Help: "Scheduled refreshes, by outcome."}, []string{"outcome"}),
		metric.NewCounterVec(prometheus.CounterOpts{Name: "agentcard_webhook_deliveries_total", Help: "Messages to the webhook, by outcome."}, []string{"outcome"}),
	}
	for _, health := range []catalog.HealthStatus{catalog.Healthy, catalog.Unreachable, catalog.CardRefused, catalog.Unwatched} {
		metric.NewGaugeFunc(prometheus.GaugeOpts{Name: "agentcard_agents", Help: "Agents, by health.", ConstLabels: prometheus.Labels{"health": string(health)}},
			func() float64 { return s.countAgents(health) })
	}
	metrics := promhttp.HandlerFor(s.Metrics, promhttp.HandlerOpts{})
	s.mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		if _, err := catalog.RequireWhole(r.Context(), catalog.Read); err != nil {
			s.WriteProblem(w, err)
			return
		}
		metrics.ServeHTTP(w, r)
	})
	s.mux.HandleFunc(healthPattern, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	s.mux.HandleFunc(readyPattern, s.ready)
}

func (s *Server) countAgents(health catalog.HealthStatus) float64 {
	ctx, cancel := context.WithTimeout(catalog.AsOperator(context.Background(), "server"), probePatience)
	defer cancel()
	page, err := s.Catalog.List(ctx, catalog.ListQuery{Filter: catalog.Filter{"health": {string(health)}}, Limit: 1})
	if err != nil {
		return math.NaN()
	}
	return float64(page.Total)
}

func (s *Server) ready(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), probePatience)
	defer cancel()
	if _, err := s.Catalog.Head(ctx); err != nil {
		s.WriteProblem(w, err)
		return
	}
	for _, check := range s.checks {
		if err := check(); err != nil {
			s.WriteProblem(w, &catalog.Error{Status: http.StatusServiceUnavailable, Message: err.Error()})
			return
		}
	}
	fmt.Fprintln(w, "ready")
}
