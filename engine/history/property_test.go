package history_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"sluice/engine/flow"
	"sluice/engine/history"
)

// sketcher draws chains of tasks that change variables, store them and may fail, in containers of every kind.
type sketcher struct {
	*rand.Rand
	variables, tasks strings.Builder
	count            int
}

func (s *sketcher) chain(depth int) {
	var names []string
	for range 2 + s.IntN(2) {
		names = append(names, s.task(depth))
	}
	s.tasks.WriteString(strings.Join(names, " => ") + "\n")
}

func (s *sketcher) task(depth int) (name string) {
	s.count++
	name = fmt.Sprint("T", s.count)
	counter := "i" + name
	set := func(variable, expression string) string {
		return fmt.Sprintf(`expression {"assignments": [{"variable": %q, "expression": %q}]}`, variable, expression)
	}
	leaves := []string{
		set("A", "@A + 1"), set("B", "(@A + @B * 3) % 97"), set("A", "@B"), set("V", `@V + "+"`),
		"PUT(" + name + ".${A}.${B}.${V})", "GATE(" + name + ".${A}.${B}.${V})", "GATE(" + name + ".${A}.${B}.${V})",
	}
	if depth == 0 || s.IntN(2) == 0 {
		fmt.Fprintf(&s.tasks, "task %s %s\n", name, leaves[s.IntN(len(leaves))])
		return name
	}
	containers := []string{
		"sequence", "sequence transaction", `foreach-loop {"over": "list", "items": ["p", "q", "p"], "variables": ["V"]}`,
		`for-loop {"start": "@i = 0", "while": "@i < 2", "step": "@i = @i + 1"}`,
		`for-loop {"start": "@i = 0", "while": "@i < 2"}` + "\ntask Count" + name + " " + set(counter, "@i + 1"),
	}
	fmt.Fprintf(&s.variables, "variable %s int\n", counter)
	fmt.Fprintf(&s.tasks, "task %s %s\n", name, strings.ReplaceAll(containers[s.IntN(len(containers))], "@i", "@"+counter))
	s.chain(depth - 1)
	s.tasks.WriteString("end\n")
	return name
}

func TestResumingEndsAsAnUnbrokenRunDoes(t *testing.T) {
	for seed := range uint64(16) {
		s := &sketcher{Rand: rand.New(rand.NewPCG(seed, 0))}
		s.tasks.WriteString("task Start GATE(start)\ntask All sequence\n")
		s.chain(2)
		sketch := "variable A int = 1\nvariable B int = 2\nvariable V text = v\n" + s.variables.String() + s.tasks.String() +
			"end\ntask Last GATE(last)\ntask End PUT(${A}.${B}.${V})\nStart => All => Last => End"
		b := setUp(t, sketch)
		b.run(nil, flow.Done)
		want, gates := b.SQL("a.db", "SELECT v FROM t"), strings.Fields(b.SQL("a.db", "SELECT v FROM gate"))
		b.SQL("a.db", "DELETE FROM t")
		var resume *history.Resume
		for at := s.IntN(len(gates)); at < len(gates); at += 1 + s.IntN(len(gates)) {
			b.close(gates[at], "last")
			b.run(resume, flow.Failed)
			resume = plain
		}
		b.close()
		b.run(resume, flow.Done)
		if got := b.SQL("a.db", "SELECT v FROM t"); got != want {
			t.Fatalf("with seed %d, t has\n%swant\n%sfrom\n%s", seed, got, want, sketch)
		}
	}
}
