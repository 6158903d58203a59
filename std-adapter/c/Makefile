# Builds and installs the C library. See docs/c.md.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
CARGO ?= cargo
CARGO_TARGET_DIR ?= ../../target

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' ../../Cargo.toml)
BUILT := $(CARGO_TARGET_DIR)/release/liblogitkit_c
# Before 1.0 each minor version may change the ABI.
SONAME := liblogitkit.so.$(basename $(VERSION))

.PHONY: all install header

all:
	$(CARGO) rustc --locked --release --target-dir "$(CARGO_TARGET_DIR)" \
		--crate-type cdylib,staticlib -- -Clink-arg=-Wl,-soname,$(SONAME)

# It builds nothing, so that `sudo make install` needs no cargo.
install:
	@test -e "$(BUILT).so" || { echo "Run make first." >&2; exit 1; }
	install -D -m 644 include/logitkit.h "$(DESTDIR)$(PREFIX)/include/logitkit.h"
	install -D -m 644 "$(BUILT).a" "$(DESTDIR)$(LIBDIR)/liblogitkit.a"
	install -D -m 755 "$(BUILT).so" "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/liblogitkit.so"
	install -d "$(DESTDIR)$(LIBDIR)/pkgconfig"
	sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@VERSION@|$(VERSION)|' \
		logitkit.pc.in > "$(DESTDIR)$(LIBDIR)/pkgconfig/logitkit.pc"

HEADER ?= include/logitkit.h
header:
	cbindgen --quiet --config cbindgen.toml --output "$(HEADER)" src/lib.rs
