package advice

import (
	"cmp"
	"maps"
	"slices"
)

// maxGroup is the most rules that are tried together, in case none of them helps alone.
const maxGroup = 3

// group is a sorted set of candidates, by their numbers. Those start at 1, so 0 is an empty place.
type group [maxGroup]int

func (g group) members() []int {
	if end := slices.Index(g[:], 0); end >= 0 {
		return g[:end]
	}
	return g[:]
}

// need is the candidates that some requests lack, all of which it takes to save them.
type need struct {
	candidates []int
	requests   int
}

// choose returns up to top candidates. At each step it takes the group that saves
// the most requests for each rule in it. It uses up needs.
func choose(needs []need, top int, acceptable func(candidates []int) bool) (chosen []int) {
	for len(chosen) < top {
		ranked := rank(needs, top-len(chosen))
		at := slices.IndexFunc(ranked, func(g group) bool { return acceptable(slices.Concat(chosen, g.members())) })
		if at < 0 {
			break
		}
		best := ranked[at].members()
		chosen = append(chosen, best...)
		for i := range needs {
			needs[i].candidates = slices.DeleteFunc(needs[i].candidates, func(c int) bool { return slices.Contains(best, c) })
		}
		// More rules only allow more, so a group that was not acceptable never will be.
		needs = slices.DeleteFunc(needs, func(n need) bool {
			return slices.ContainsFunc(ranked[:at], func(g group) bool { return slices.Equal(g.members(), n.candidates) })
		})
	}
	return chosen
}

// rank returns the groups that are worth their rules and fit the room, the best first.
func rank(needs []need, room int) []group {
	lacking := map[group]int{}
	for _, n := range needs {
		if size := len(n.candidates); size > 0 && size <= min(room, maxGroup) {
			var g group
			copy(g[:], n.candidates)
			lacking[g] += n.requests
		}
	}
	worth := map[group]float64{}
	for g := range lacking {
		if all, least := savedBy(g, lacking); least >= minSaves {
			worth[g] = float64(all) / float64(len(g.members()))
		}
	}
	return slices.SortedFunc(maps.Keys(worth), func(a, b group) int {
		return cmp.Or(cmp.Compare(worth[b], worth[a]), len(a.members())-len(b.members()), slices.Compare(a[:], b[:]))
	})
}

// savedBy counts the requests that lack only some of a group, and those of them that its least useful rule has a part in.
func savedBy(g group, lacking map[group]int) (all, least int) {
	members := g.members()
	each := make([]int, len(members))
	for subset := 1; subset < 1<<len(members); subset++ {
		var part group
		size := 0
		for i, member := range members {
			if subset&(1<<i) != 0 {
				part[size] = member
				size++
			}
		}
		all += lacking[part]
		for i := range members {
			each[i] += lacking[part] * (subset >> i & 1)
		}
	}
	return all, slices.Min(each)
}
