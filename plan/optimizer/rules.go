package optimizer

// rules is every rule, in the order in which they run. A rule that opens the way for an earlier one is
// followed by that one again; nothing loops, so planning takes a fixed number of passes.
var rules = []rule{
	{name: "liftDefinitions", apply: liftDefinitions, required: true},
	{name: "decorrelate", apply: decorrelate, required: true},

	// Drop what is not needed, so that the other rules have less to look at.
	{name: "removeAliases", apply: eachPlan(removeAliases)},
	{name: "pruneColumns", apply: pruneColumns},
	{name: "flattenUnions", apply: eachPlan(flattenUnions)},
	{name: "simplifyExprs", apply: eachNode(simplifyExprs)},
	{name: "simplifyJoins", apply: eachPlan(simplifyJoins)},
	{name: "pushFilters", apply: eachPlan(pushFilters)},

	// With filters in place, the definitions can be measured.
	{name: "inlineDefinitions", apply: inlineDefinitions},
	{name: "hashRowTests", apply: eachNode(hashRowTests)},
	{name: "removeAliases", apply: eachPlan(removeAliases)},
	{name: "simplifyJoins", apply: eachPlan(simplifyJoins)},
	{name: "pushFilters", apply: eachPlan(pushFilters)},
	{name: "splitDisjunctions", apply: eachNode(splitDisjunctions)},
	{name: "inferFilters", apply: eachNode(inferFilters)},
	{name: "pushFilters", apply: eachPlan(pushFilters)},
	{name: "filterDefinitions", apply: filterDefinitions},
	{name: "propagateEmpty", apply: eachNode(propagateEmpty)},
	{name: "removeSorts", apply: eachPlan(removeSorts)},

	{name: "mergeProjections", apply: eachNode(mergeProjections)},
	{name: "simplifyAggregates", apply: eachNode(simplifyAggregates)},
	{name: "removeAliases", apply: eachPlan(removeAliases)},
	{name: "pruneColumns", apply: pruneColumns},
	{name: "shareAggregates", apply: shareAggregates},

	{name: "orderJoins", apply: eachPlan(orderJoins)},
	{name: "pruneColumns", apply: pruneColumns},
	{name: "makeSemiJoins", apply: eachPlan(makeSemiJoins)},
	{name: "lowerDistinct", apply: eachNode(lowerDistinct), required: true},
	{name: "cascadeGroupings", apply: eachNode(cascadeGroupings)},
	{name: "inlineSingleReads", apply: inlineSingleReads, required: true},
	{name: "mergeProjections", apply: eachNode(mergeProjections)},
	{name: "pushAggregates", apply: eachPlan(pushAggregates)},
	{name: "unwrapKeys", apply: eachPlan(unwrapKeys)},
	{name: "reduceBuilds", apply: eachPlan(reduceBuilds)},

	{name: "pushLimits", apply: eachNode(pushLimits)},
	{name: "orderFilters", apply: eachPlan(orderFilters)},
	{name: "removeAliases", apply: eachPlan(removeAliases)},
	{name: "pruneColumns", apply: pruneColumns},
	{name: "mergeProjections", apply: eachNode(mergeProjections)},
	{name: "pruneFields", apply: pruneFields},
}
