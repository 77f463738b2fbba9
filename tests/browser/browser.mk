# The checks of ts-explore's page. Only these need Node.js; building and installing do not.

.PHONY: browser-tools test-browser lint-page screenshot

NODE_MODULES := tests/browser/node_modules
LINTED_SCRIPTS := $(wildcard tools/explore/page/*.js tests/browser/*.js)

browser-tools: $(NODE_MODULES)/.package-lock.json
$(NODE_MODULES)/.package-lock.json: tests/browser/package-lock.json | $(AFTER_DEPS)
	cd tests/browser && npm ci --ignore-scripts --no-audit --no-fund

test-browser: all browser-tools
	$(call run_tests,browser,$(wildcard tests/browser/test_*.js))

screenshot: all browser-tools
	BUILD=$(abspath $(BUILD)) node tests/browser/screenshot.js examples/figures/images/explorer.png
	pngquant --nofs --force --ext .png examples/figures/images/explorer.png

# The script must parse as a whole, and hold nothing that would end its element.
lint-page: browser-tools $(PAGE_SCRIPT)
	@node --check $(PAGE_SCRIPT)
	@! grep -n -i -e '</script' -e '<!--' $(PAGE_SCRIPT)
	@$(NODE_MODULES)/.bin/prettier --tab-width 4 --print-width 100 --log-level warn --check \
		tools/explore/page $(LINTED_SCRIPTS)
	@$(NODE_MODULES)/.bin/tsc --project tests/browser
	@$(NODE_MODULES)/.bin/eslint --config tests/browser/eslint.config.js $(LINTED_SCRIPTS)
