package web

import (
	"fmt"
	"hash/crc32"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// An address is a page of this site. All that a page shows follows from its address.
type address struct {
	Path  string
	Query url.Values
}

func agentAddress(id string) address { return address{Path: pathOf("/agents/", id)} }

// skillAnchor names a skill's element, which by that stays open while the list is filtered.
func skillAnchor(id string) string { return fmt.Sprintf("skill-%08x", crc32.ChecksumIEEE([]byte(id))) }

func pathOf(prefix, id string) string { return (&url.URL{Path: prefix + id}).EscapedPath() }

func (a address) String() string { return strings.TrimSuffix(a.Path+"?"+a.Query.Encode(), "?") }

// With returns the address with a parameter set, or without it for an empty value or zero.
func (a address) With(name string, value any) address {
	if value == "" || value == 0 {
		return a.withAll(name, nil)
	}
	return a.withAll(name, []string{fmt.Sprint(value)})
}

func (a address) withAll(name string, values []string) address {
	query := url.Values{}
	maps.Copy(query, a.Query)
	query[name] = values
	return address{a.Path, query}
}

// First returns the first page of a list.
func (a address) First() address { return a.With("after", "").With("before", "").With("page", "") }

// Filtered returns the first page of a list, with one more value of a filter.
func (a address) Filtered(name, value string) address {
	a = a.Unfiltered(name, value)
	return a.withAll(name, append(a.Query[name], value))
}

// Unfiltered returns the first page of a list, without one value of a filter.
func (a address) Unfiltered(name, value string) address {
	return a.First().withAll(name, slices.DeleteFunc(slices.Clone(a.Query[name]), func(v string) bool { return strings.EqualFold(v, value) }))
}

// number reads a parameter that counts from 1, and is zero if it is absent.
func (a address) number(name string) (int, error) {
	text := a.Query.Get(name)
	if text == "" {
		return 0, nil
	}
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || n < 1 {
		return 0, badRequest(fmt.Sprintf("%s must be a number from 1, and is %.40q", name, text))
	}
	return int(n), nil
}

// A pager places a page in its list. Its links are empty at the ends.
type pager struct {
	From, To, Total int
	Previous, Next  string
}

// pageOf cuts out the page that the address names. Past either end it takes the nearest.
func pageOf[T any](items []T, size int, here address) ([]T, pager) {
	page, _ := here.number("page")
	page = max(min(page, (len(items)+size-1)/size), 1)
	start := (page - 1) * size
	p := pager{From: start + 1, To: min(start+size, len(items)), Total: len(items)}
	if page > 1 {
		p.Previous = here.With("page", page-1).String()
	}
	if p.To < p.Total {
		p.Next = here.With("page", page+1).String()
	}
	return items[start:p.To], p
}
