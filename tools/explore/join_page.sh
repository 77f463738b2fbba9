#!/bin/sh
# join_page.sh FOLDER: the page's modules as one script, each after those that it imports. A browser
# starts that sooner than it would fetch them one by one. They then share one scope, so
# `make lint-page` checks that no two declare the same name.
set -eu
cd "$1"
order=$(grep 'from "\./.*\.js";$' ./*.js | sed 's|\(.*\.js\):.*"\(.*\)";|\2 \1|' | tsort)
# shellcheck disable=SC2086 # a list of words
sed -e '/^import .*;$/d' -e '/^import /,/;$/d' -e 's/^export //' $order
