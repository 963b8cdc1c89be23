from hypothesis import given
from hypothesis import strategies as st

from reactor.providers.predictor.ranking.forest import MOST_LEAVES, Forest, Tree

values = st.integers(-3, 3)
columns = st.integers(0, 2)
nodes = st.recursive(
    values, lambda node: st.tuples(columns, values, node, node), max_leaves=MOST_LEAVES
)


def flattened(root):
    splits, leaves = [], []

    def visit(node):
        if isinstance(node, int):
            leaves.append(node)
            return 1 << len(leaves) - 1
        low = visit(node[2])
        splits.append((*node[:2], low))
        return low | visit(node[3])

    visit(root)
    return Tree(splits, leaves)


def walked(node, features):
    while not isinstance(node, int):
        column, threshold, low, high = node
        node = low if features[column] <= threshold else high
    return node


@given(st.lists(nodes, max_size=5), st.tuples(values, values, values))
def test_the_forest_scores_as_walking_each_tree_does(roots, features):
    forest = Forest([flattened(root) for root in roots])
    assert forest.score(features) == sum(walked(root, features) for root in roots)
