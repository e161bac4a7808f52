package exec

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/glintsql/glint/catalog"
	"github.com/glintsql/glint/exec/internal/join"
	"github.com/glintsql/glint/exec/internal/memory"
	"github.com/glintsql/glint/exec/internal/pipeline"
	"github.com/glintsql/glint/exec/internal/sorting"
	"github.com/glintsql/glint/internal/datetime"
	"github.com/glintsql/glint/plan"
	"github.com/glintsql/glint/plan/physical"
	"github.com/glintsql/glint/sql/function"
	"github.com/glintsql/glint/sql/vector"
)

// query is one run of a plan.
type query struct {
	pipeline.Query
	caller  context.Context
	runtime *Runtime
	plan    *physical.Plan
	nodes   map[int]*nodeState // by node ID; the map itself does not change
	stages  []stageState
	results *resultQueue
	target  catalog.Write // or nil

	done chan struct{} // closed once every goroutine has ended and all memory is back
	err  error         // set by then
}

type nodeState struct {
	meter   pipeline.Meter
	account *memory.Account
	cutoff  sorting.Cutoff // of a top-N
}

type stageState struct {
	needs   []physical.StageID
	done    chan struct{}
	readers atomic.Int32 // the stages that have yet to finish with its output
	output
}

// output is what a stage leaves for others. Its sink says which field is set.
type output struct {
	rows  readable
	table *join.Table
	value *vector.Vector
}

// readable is rows that can be read by column position.
type readable interface {
	Source(positions []int) pipeline.Source
}

func newQuery(ctx context.Context, r *Runtime, p *physical.Plan, options Options) *query {
	q := &query{
		caller: ctx, runtime: r, plan: p, nodes: map[int]*nodeState{}, stages: make([]stageState, len(p.Stages)),
		results: newResultQueue(), target: options.Target, done: make(chan struct{}),
	}
	q.Context, q.Fail = context.WithCancelCause(ctx)
	q.Tokens, q.Profile = r.tokens, options.Profile
	q.Threads, q.BatchRows = cmp.Or(options.Threads, r.config.Threads), cmp.Or(options.BatchRows, defaultBatchRows)
	for id, stage := range p.Stages {
		stage.Root.Walk(func(n *physical.Node) { q.nodes[n.ID] = &nodeState{account: r.pool.NewAccount()} })
		if s := &q.stages[id]; !stage.Looped {
			s.needs, s.done = stage.Needs(), make(chan struct{})
			for _, need := range s.needs {
				q.stages[need].readers.Add(1)
			}
		}
	}
	return q
}

// run runs every stage and then frees all that the query holds.
func (q *query) run() {
	q.Guard(q.runStages)
	q.err = context.Cause(q.Context)
	q.Fail(nil)
	for _, node := range q.nodes {
		node.account.Release()
	}
	close(q.done)
}

func (q *query) runStages() error {
	s := q.plan.Session
	location, err := datetime.LoadZone(cmp.Or(s.TimeZone, "UTC"))
	if err != nil {
		return err
	}
	q.Plan = &plan.Context{Functions: q.runtime.config.Functions, Env: &function.Env{
		TimeZone: s.TimeZone, Location: location, Now: s.Now, Catalog: s.Catalog, Database: s.Database, User: s.User,
	}}
	var others sync.WaitGroup
	last := physical.StageID(len(q.stages) - 1)
	for id := range last {
		if !q.plan.Stages[id].Looped {
			others.Go(func() { q.schedule(id) })
		}
	}
	q.schedule(last)
	others.Wait()
	return nil
}

// schedule runs a stage when its turn comes, and frees the outputs that it was the last to need.
func (q *query) schedule(id physical.StageID) {
	s := &q.stages[id]
	defer close(s.done)
	for _, need := range s.needs {
		<-q.stages[need].done
	}
	if q.Context.Err() != nil {
		return
	}
	q.Guard(func() error { return q.runStage(id) })
	for _, need := range s.needs {
		if q.stages[need].readers.Add(-1) == 0 {
			q.account(q.plan.Stages[need].Root).Release()
		}
	}
}

func (q *query) runStage(id physical.StageID) error {
	root := q.plan.Stages[id].Root
	root.Walk(func(n *physical.Node) { q.nodes[n.ID].cutoff = sorting.Cutoff{} }) // a loop's last round may have left one
	pipelines, err := q.pipelines(root.Inputs[0])
	if err != nil {
		return err
	}
	s := q.newSink(root)
	err = q.Run(q.withStep(pipelines, root, func(w *pipeline.Worker) (pipeline.Operator, error) { return s.NewWriter(w), nil }), s.inRuns)
	root.Inputs[0].Walk(func(n *physical.Node) { q.account(n).Release() })
	if err != nil {
		return err
	}
	return q.Timed(&q.nodes[root.ID].meter, func() (err error) {
		q.stages[id].output, err = s.finish()
		return err
	})
}

func (q *query) account(n *physical.Node) *memory.Account { return q.nodes[n.ID].account }
