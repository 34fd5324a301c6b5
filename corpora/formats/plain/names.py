"""The names by which source code and configuration are known. Any other text is read as prose."""

CODE_SUFFIXES = """
    .ada .adb .ads .asm .astro .awk .bas .bash .bat .bzl .c .cbl .cc .cjs .clj .cljs .cmake .cmd .cob .coffee
    .cpp .cs .css .cts .cu .cxx .d .dart .diff .el .elm .erl .ex .exs .f .f90 .f95 .fish .fs .glsl .go .gradle
    .graphql .groovy .h .hh .hpp .hrl .hs .java .jl .js .jsx .kt .kts .less .lisp .lua .m .mjs .mk .ml .mli
    .mm .mts .nim .nix .pas .patch .php .pl .pm .proto .ps1 .psm1 .py .pyi .pyw .pyx .r .rb .rkt .rs .s .sas
    .sass .scala .scm .scss .sh .sol .sql .sty .cls .sv .svelte .swift .tcl .tf .ts .tsx .v .vb .vbs .vhd .vim
    .vue .zig .zsh
"""
SETTINGS_SUFFIXES = ".cfg .cnf .conf .hcl .ini .json5 .jsonc .properties .toml .yaml .yml"
CODE_NAMES = frozenset(
    {"makefile", "gnumakefile", "dockerfile", "containerfile", "justfile", "jenkinsfile", "vagrantfile"}
    | {"gemfile", "rakefile", "cmakelists.txt", "go.mod", "meson.build"}
)
