package sign

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/agentcard/agentcard/internal/jsondoc"
)

// findTwins returns the first member of any object whose key is that of an earlier member, which it returns too.
// With anyCase, keys are compared as Go's encoding/json compares them.
func findTwins(v *jsondoc.Value, anyCase bool) (first, second *jsondoc.Value) {
	members := v.Members()
	if len(members) > 16 {
		seen := make(map[string]*jsondoc.Value, len(members))
		for _, member := range members {
			key := member.Key()
			if anyCase {
				key = strings.Map(foldRune, key)
			}
			if seen[key] != nil {
				return seen[key], member
			}
			seen[key] = member
		}
	} else {
		for i, member := range members {
			for _, earlier := range members[:i] {
				if earlier.Key() == member.Key() || anyCase && strings.EqualFold(earlier.Key(), member.Key()) {
					return earlier, member
				}
			}
		}
	}
	for _, child := range v.Children() {
		if first, second = findTwins(child, anyCase); first != nil {
			return first, second
		}
	}
	return nil, nil
}

// foldRune returns the smallest rune that is r in another case.
func foldRune(r rune) rune {
	least := r
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		least = min(least, other)
	}
	return least
}

func twinFault(first, second *jsondoc.Value) *fault {
	if first.Key() == second.Key() {
		return &fault{second, place(second) + " is there twice, and clients differ on which one counts"}
	}
	return &fault{second, fmt.Sprintf("%s differs from %.80q only in case, and Go clients take one for the other", place(second), first.Key())}
}

// findAmbiguity returns the first thing that lets clients read different cards from one signed text.
func findAmbiguity(root *jsondoc.Value) (found *fault) {
	if first, second := findTwins(root, true); first != nil {
		found = twinFault(first, second)
		found.message += "; remove or rename one"
		return found
	}
	root.Walk(func(v *jsondoc.Value) {
		if found == nil && isRounded(v) {
			found = &fault{v, fmt.Sprintf("%s is %.40s, which a signature can't hold exactly (RFC 8785 writes doubles); write it as a string", place(v), v.Text())}
		}
	})
	return found
}
