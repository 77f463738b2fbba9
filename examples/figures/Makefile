# make -j        every figure, as PNG and SVG, with the tables behind them
# make NAME.pdf  one figure, for a paper
# make gallery   the small copies that README.md shows; needs pngquant
# make clean

HERE := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))
BUILD ?= $(HERE)../../build
export PATH := $(abspath $(BUILD))/bin:$(PATH)

FIGURES := tree-orders tree-large tree-romania \
    tree-astar tree-tiles tree-queens game-alphabeta game-engine \
    nodes-model nodes branching growth-blind growth-idastar \
    grid-whole grid grid-iterations grid-grey \
    time time-idastar spectrum spectrum-puzzle spectrum-tsp \
    bars intervals mazes map contours effort \
    graph graph-ucs tours own-grid climbs trials \
    evaluation pruning \
    unbalanced unbalanced-branching offset hybrids \
    versus cactus box one-column line scatter box-depths icicle progress forecast
ANIMATIONS := grid-iterations tree-astar graph own-grid learning

.PHONY: all gallery clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(FIGURES:=.png) $(FIGURES:=.svg) $(ANIMATIONS:=.gif) lecture.tsv

# The copies are kept in the repository, so their dates say nothing of whether they are current.
gallery:
	$(MAKE) --always-make $(FIGURES:%=images/%.png)
	pngquant --nofs --force --ext .png $(FIGURES:%=images/%.png)

clean:
	rm -f *.tsb *.tsv *.png *.svg *.pdf *.gif *.map

# A figure is drawn from the table or the trace of the same name, with OPTIONS_name.
define figure
$(1): %.$(2)
	ts-plot $$(strip $$(OPTIONS_$$*) $(3) -o $$@ $$<)
endef
$(foreach source,tsv tsb, \
    $(foreach format,png svg pdf gif,$(eval $(call figure,%.$(format),$(source)))) \
    $(eval $(call figure,images/%.png,$(source),--zoom 1)))

# ---- The 8-puzzle ----

BOARD := ts-gen tiles 724506831

manhattan.tsb manhattan-blank.tsb misplaced.tsb: %.tsb:
	$(BOARD) | ts-solve --idastar --heuristic $* --label $* -o $@
dfs.tsb bfs.tsb: %.tsb:
	$(BOARD) | ts-solve --$* --tree-search --max-depth 12 --label $* -o $@
last-iterations.tsb: misplaced.tsb manhattan.tsb
	$(BOARD) | ts-solve --dfs --max-depth 24 --label unpruned -o $@
	ts-filter --iteration last $^ >> $@

nodes.tsv: last-iterations.tsb
	ts-depthcount -q -o $@ $^
branching.tsv: last-iterations.tsb
	ts-branch -q -o $@ $^
growth-blind.tsv: dfs.tsb bfs.tsb
	ts-depthcount -q --every 320 -o $@ $^
growth-idastar.tsv: manhattan.tsb misplaced.tsb
	ts-depthcount --by-iteration -o $@ $^
OPTIONS_growth-blind := --no-model

grid-whole.tsv:
	for h in manhattan manhattan-blank; do \
	    $(BOARD) | ts-solve --dfs --max-depth 12 --heuristic $$h --label $$h; \
	done | ts-dhgrid -q -o $@
grid.tsv: manhattan.tsb
	ts-dhgrid -o $@ $^
grid-iterations.tsv: manhattan.tsb
	ts-dhgrid --by-iteration -o $@ $^
grid-grey.tsv: manhattan-blank.tsb misplaced.tsb
	ts-dhgrid -o $@ $^
OPTIONS_grid-grey := --grey

time-idastar.tsb: manhattan.tsb misplaced.tsb
	cat $^ > $@
spectrum-puzzle.tsv: manhattan.tsb misplaced.tsb dfs.tsb
	ts-fft -q --segment 2048 $^ | ts-smooth -n4 -o $@
intervals.tsv: misplaced.tsb
	ts-intervals -o $@ $^
OPTIONS_intervals := --kind intervals --no-ghosts

# ---- Trees ----

ORDERS := dfs bfs 'breadth-depth 3' 'depth-breadth 3'
# $(call search,ORDERS,TREE'S OPTIONS)
search = for s in $(1); do ts-gen tree $(2) | ts-solve --$$s --label "$$s"; done

tree-orders.tsb:
	$(call search,dfs bfs,--branching 2 --depth 4) > $@
tree-large.tsb:
	$(call search,dfs,--branching 6 --depth 7 --prune 0.64 --seed 3) > $@
tree-romania.tsb:
	ts-gen romania | ts-solve --idastar --record states | ts-filter --iteration last -o $@
OPTIONS_tree-orders := --kind tree --detail order
OPTIONS_tree-large := --kind tree
OPTIONS_tree-romania := --kind tree

tree-astar.tsb:
	ts-gen romania | ts-solve --astar --record generated,states --label 'A*' -o $@
tree-tiles.tsb:
	ts-gen tiles 283164705 --goal 123804765 | \
	    ts-solve --astar --heuristic misplaced --record generated --label 'A*' -o $@
tree-queens.tsb:
	ts-gen queens 8 | ts-solve --hill steepest --restarts 2 --record states --label '8 queens' -o $@
game-alphabeta.tsb:
	echo 'max(min(3,12,8),min(2,4,6),min(14,5,2))' | \
	    ts-evaltree --trace --prune alphabeta --label alpha-beta -o $@
game-engine.tsb: $(HERE)nim.awk
	awk -f $< | ts-import -q --order post --label Nim -o $@
$(foreach name,tree-astar tree-tiles tree-queens game-engine,$(eval OPTIONS_$(name) := --kind tree))

nodes-model.tsv:
	ts-depthcount --model 2 --model 3 --model 4 --depth 12 -o $@ < /dev/null
time.tsb:
	$(call search,$(ORDERS),--branching 3 --depth 5) > $@
spectrum.tsv: time.tsb
	ts-fft -o $@ $^
bars.tsv:
	$(call search,$(ORDERS),--branching 4 --depth 6 --prune 0.3) | ts-intervals --max 20 -o $@

unbalanced.tsb:
	printf '%s\n' 0 1 1 1 1 2 2 2 2 3 3 3 3 3 3 3 3 2 2 2 2 1 1 1 1 | \
	    ts-import -q --label unbalanced -o $@
unbalanced-branching.tsv: unbalanced.tsb
	ts-branch -o $@ $^
OPTIONS_unbalanced := --kind tree --detail order

offset.tsb:
	ts-gen tree --branching 2 --depth 4 | ts-solve --dfs | ts-view --columns depth > depths.tsv
	ts-import -q --label balanced depths.tsv > $@
	sed '10a2\n3\n4\n4\n3\n4\n4' depths.tsv | ts-import -q --label 'one more branch' >> $@
OPTIONS_offset := --y depth --layout panels

hybrids.tsv:
	$(call search,'breadth-depth 4' 'depth-breadth 4' 'depth-breadth 6',--branching 3 --depth 8) | \
	    ts-fft -o $@

# ---- Tours, mazes and maps ----

spectrum-tsp.tsv:
	for s in 'dfs --exhaust --tree-search' 'dfbnb --heuristic zero'; do \
	    ts-gen tsp --cities 9 | ts-solve --$$s --label "$$s"; \
	done | ts-fft --segment 2048 | ts-smooth -n4 -o $@

mazes.tsb:
	for m in '' --mirror; do for w in left right; do \
	    ts-gen maze --size 16x11 $$m | \
	        ts-solve --wall $$w --record states --label "$$w hand$${m:+, mirrored}"; \
	done; done > $@
lakes.map: $(HERE)lakes.awk
	awk -f $< > $@
contours.tsb: lakes.map
	for h in zero octile; do \
	    ts-gen grid --map $< --start 45,95 --goal 155,55 | \
	        ts-solve --exhaust --heuristic $$h --record states --label "h = $$h"; \
	done > $@
map.tsb: lakes.map
	for s in ucs astar 'astar --weight 1.5 --no-reopen' greedy; do \
	    ts-gen grid --map $< --start 45,95 --goal 155,55 | \
	        ts-solve --$$s --record states --label "$$s"; \
	done > $@
OPTIONS_mazes := --kind map
OPTIONS_map := --kind map
OPTIONS_contours := --kind contours

own-grid.tsb: $(HERE)wave.awk
	awk -f $< | ts-import -q --label 'my search' -o $@
OPTIONS_own-grid := --kind map

# ---- Graphs ----

graph.tsb: tree-astar.tsb
	cp $< $@
graph-ucs.tsb:
	ts-gen romania | ts-solve --ucs --record generated,states --label 'uniform cost' -o $@
tours.tsb:
	for s in dfbnb 'hill first'; do \
	    ts-gen tsp --cities 16 --seed 6 | ts-solve --$$s --label "$$s"; \
	done > $@
$(foreach name,graph graph-ucs tours,$(eval OPTIONS_$(name) := --kind graph))

# ---- Local and real-time search ----

climbs.tsb:
	ts-gen queens 8 --seed 2 | ts-solve --hill steepest --restarts 20 --label '8 queens' -o $@
MAZE := ts-gen maze --size 12x8 --loops 0.2
trials.tsb:
	for d in 1 4; do \
	    $(MAZE) | ts-solve --lrta --trials 20 --lookahead $$d --label "lookahead $$d"; \
	done > $@
learning.tsb:
	$(MAZE) | ts-solve --lrta --trials 20 --record states --label 'LRTA*' -o $@

# ---- The lecture's table ----

effort.tsv:
	for d in 2 4 6 8 10 12; do \
	    for s in '--ids --heuristic zero' '--heuristic misplaced' '--heuristic manhattan'; do \
	        ts-gen tiles --size 3x3 --distance $$d --count 100 | \
	            ts-solve --allow-undo --record none $$s; \
	    done; \
	done | ts-stat -o $@
lecture.tsv: effort.tsv
	ts-count --by length,algorithm,heuristic,method,outcome --mean generated,bstar -o $@ $^

# ---- Comparing methods ----

cactus.tsv:
	for s in '--heuristic misplaced' '--heuristic manhattan' --idastar '--weight 2'; do \
	    ts-gen tiles --size 3x3 --count 100 | ts-solve -q --record none --max-nodes 20000 $$s; \
	done | ts-stat -q -o $@
versus.tsv one-column.tsv: cactus.tsv
	head -n 201 $< > $@
box.tsv scatter.tsv: cactus.tsv
	cp $< $@
OPTIONS_box := --kind box
OPTIONS_one-column := --kind cactus --group heuristic --size 336x220 --font serif,8 --grey \
    --legend above --x-label expansions --x-range 10:30k

# ---- Any columns, subtrees, progress and forecasts ----

line.tsb box-depths.tsb: manhattan.tsb
	cp $< $@
OPTIONS_line := --kind line --x depth --y h --group iteration
OPTIONS_scatter := --x length --y expanded --y-scale log
OPTIONS_box-depths := --kind box --x depth --y h

icicle.tsv: manhattan.tsb
	ts-subtrees -o $@ $^
progress.tsv:
	$(BOARD) | ts-solve -q --weight 2 --exhaust --max-nodes 12000 --record generated,states \
	    --label 'anytime A*' | ts-progress -q -o $@
forecast.tsv:
	ts-gen tsp --cities 11 | ts-solve --dfbnb --heuristic zero --label 'branch and bound' | \
	    ts-forecast -q -o $@

# ---- Expression trees ----

evaluation.tsb:
	for m in none/none window/none window/odds; do \
	    ts-gen expr --branching 2-3 --depth 3 --ragged 0.25 --seed 3 | \
	        ts-evaltree --trace --prune $${m%/*} --reorder $${m#*/} \
	            --label "prune $${m%/*}, reorder $${m#*/}"; \
	done > $@
pruning.tsv:
	for d in 2 3 4 5 6 7; do ts-gen expr --branching 3 --depth $$d --count 100; done | \
	    ts-evaltree --compare | \
	    grep -E 'prune|(none|alphabeta|window).none|classic.size|window.odds' > $@
