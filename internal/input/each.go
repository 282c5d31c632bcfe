package input

import (
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// Each reads the sources and runs work on them, on all cores. It calls emit with the results in the
// sources' order, one at a time, and holds only a few at once. It returns how many it passed over.
func Each[T any](r *Reader, sources []Source, work func(Input) T, emit func(T)) (passedOver int) {
	workers := runtime.GOMAXPROCS(0)
	size := min(max(len(sources)/(8*workers), 1), 64) // handing over a batch costs less than handing over each
	if slices.ContainsFunc(sources, func(s Source) bool { return IsURL(s.Path) }) {
		workers, size = 16, 1 // these wait for the network, not for a core
	}
	batches := make(chan chan []T, 2*workers)
	go func() {
		defer close(batches)
		var group errgroup.Group
		group.SetLimit(workers)
		for batch := range slices.Chunk(sources, size) {
			done := make(chan []T, 1)
			batches <- done
			group.Go(func() error {
				results := make([]T, 0, len(batch))
				for _, source := range batch {
					if in, ok := r.Read(source); ok {
						results = append(results, work(in))
					}
				}
				done <- results
				return nil
			})
		}
	}()
	passedOver = len(sources)
	for done := range batches {
		for _, result := range <-done {
			emit(result)
			passedOver--
		}
	}
	return passedOver
}
