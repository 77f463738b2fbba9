# A game engine that logs its search: negamax with alpha-beta, for Nim with one pile. Each player
# takes 1, 2 or 3 stones, and whoever takes the last one wins.
function negamax(stones, depth, move, alpha, beta,    best, least, take, score) {
    best = -1
    least = alpha
    for (take = 1; take <= 3 && take <= stones && least < beta; take++) {
        score = 0 - negamax(stones - take, depth + 1, "take " take, 0 - beta, 0 - least)
        if (score > best) best = score
        if (score > least) least = score
    }
    print depth, move, stones " left", alpha, beta, best
    return best
}

BEGIN {
    OFS = ","
    print "depth,action,state,alpha,beta,score"
    negamax(5, 0, "", -9, 9)
}
