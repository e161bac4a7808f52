package ast

// CacheTable is CACHE [LAZY] TABLE Name [OPTIONS (...)] [[AS] Query]. With a query it also makes a temporary view.
type CacheTable struct {
	Name    Name
	Lazy    bool
	Options []Option
	Query   *Query // or nil
}

// UncacheTable is UNCACHE TABLE [IF EXISTS] Name.
type UncacheTable struct {
	Name     Name
	IfExists bool
}

// ClearCache is CLEAR CACHE.
type ClearCache struct{}

func (*CacheTable) statement()   {}
func (*UncacheTable) statement() {}
func (*ClearCache) statement()   {}
