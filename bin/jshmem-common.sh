# Sourced by the other scripts, which set $root first. Every PE passes through here, so the usual
# path uses shell builtins only.
#
# $lib holds all the jars and the class-data archive. In a checkout Maven fills it as soon as module oshrun is
# compiled (phase process-classes), so the scripts work from the tests of any module that depends on oshrun,
# under "test" as under "verify". Tests call them through dev.jshmem.oshrun.testing.Launch.
#
# JSHMEM_NO_BUILD=1 uses $lib as it is. bin/mvn, bin/oshrun and Launch set it for everything that they start.

# The first file that a JVM opens would take the number of a closed stream, and be read or written in its place.
# Where standard error was closed, bash leaves the script itself open as that.
true 9>&2 && [ ! /proc/self/fd/2 -ef "$0" ] || exec 2>/dev/null
true 2>/dev/null 9>&1 || exec >/dev/null
true 2>/dev/null 9<&0 || exec </dev/null

if [ -f "$root/oshrun/pom.xml" ]; then
    lib=$root/oshrun/target/lib
else
    lib=$root/lib
    JSHMEM_NO_BUILD=1
fi

die() {
    printf '%s\n' "${0##*/}: $*" >&2
    exit 1
}

# The library checks this too, but only once a JDK has been found and the build has run.
require_platform() {
    case $(uname -sm) in
        'Linux x86_64' | 'Linux aarch64') ;;
        *) die "JShmem runs on Linux on x86-64 or AArch64, and this is $(uname -sm)." ;;
    esac
}

# Sets $jdk and $jdk_version if $1 is a JDK 25 or newer.
try_jdk() {
    [ -x "$1/bin/javac" ] && [ -r "$1/release" ] || return 1
    while IFS='="' read -r _key _ _value _; do
        if [ "$_key" = JAVA_VERSION ]; then
            [ "${_value%%[!0-9]*}" -ge 25 ] 2>/dev/null || return 1
            jdk=$1 jdk_version=$_value
            return 0
        fi
    done <"$1/release"
    return 1
}

find_jdk() {
    try_jdk "${JSHMEM_JDK:-}" || try_jdk "${JAVA_HOME:-}" && return
    if _java=$(command -v java) && _java=$(readlink -f "$_java") && try_jdk "${_java%/bin/java}"; then
        return
    fi
    for _home in /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
        "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*; do
        try_jdk "$_home" && return
    done
    die "found no JDK 25 or newer. Install one (your system's openjdk-25-jdk package, or Temurin from" \
        "https://adoptium.net), or set JAVA_HOME to one."
}

# Directories are compared too, which is how a deleted source shows.
is_stale() {
    [ -f "$lib/built" ] || return 0
    set -- "$root/pom.xml"
    for _module in "$root"/*/src/main; do
        _module=${_module%/src/main}
        case ${_module##*/} in
            benchmarks | examples | test-suite) ;;
            *) set -- "$@" "$_module/pom.xml" "$_module/src/main" ;;
        esac
    done
    [ -n "$(find "$@" -newer "$lib/built" -print -quit 2>/dev/null)" ]
}

# Runs in a subshell, which holds the lock. The kernel drops that if the build is killed.
build() (
    target=${lib%/lib}
    mkdir -p "$target" 2>/dev/null && [ -w "$target" ] || die "JShmem needs building, but $target is not" \
        "writable. Have its owner run bin/mvn package, or set JSHMEM_NO_BUILD=1 to use the last build."
    exec 9>"$target/build.lock"
    echo "${0##*/}: building JShmem (on first use, and when its sources change)..." >&2
    ! command -v flock >/dev/null || flock 9
    is_stale || exit 0
    : >"$target/build.started"
    if ! "$root/bin/mvn" -B -q -f "$root/pom.xml" -Dquick -pl oshrun -am process-classes \
        </dev/null >"$target/build.log" 2>&1; then
        cat "$target/build.log" >&2
        die "the build failed. Its output is above, and in $target/build.log."
    fi
    # A source that was saved during the build must count as newer.
    mv "$target/build.started" "$lib/built"
)

# Sets $jdk, $class_path, $archive and $tight_flags, building first if need be.
prepare_java() {
    [ -r /proc/self/status ] || require_platform
    find_jdk
    if [ -z "${JSHMEM_NO_BUILD:-}" ] && is_stale; then
        require_platform
        build || exit
    fi
    class_path=$lib/merged/jshmem.jar
    [ -f "$class_path" ] || die "$lib has no merged/jshmem.jar. Build it with bin/mvn package."
    # The other projects' jars are those with a version in their name.
    for _jar in "$lib"/*-[0-9]*.jar; do
        [ ! -f "$_jar" ] || class_path=$class_path:$_jar
    done
    archive=$lib/jdk-$jdk_version.jsa
    # Left to itself, a JVM reserves gigabytes that it never uses, and fails to start under ulimit -v.
    tight_flags= _limit=$(ulimit -v)
    if [ "$_limit" != unlimited ] && [ "$_limit" -lt 16777216 ]; then
        tight_flags='-XX:CompressedClassSpaceSize=64m -XX:ReservedCodeCacheSize=64m'
        export MALLOC_ARENA_MAX="${MALLOC_ARENA_MAX:-1}"
    fi
}

# Prints the text of the file of options that option $1 names, without comments, and then that of the files that it names.
# $2 grows with the depth, since a file may name itself.
print_option_file() {
    case $1 in
        @*) _file=${1#@} ;;
        -XX:Flags=* | -XX:VMOptionsFile=*) _file=${1#*=} ;;
        *) return ;;
    esac
    [ -f "$_file" ] && [ -r "$_file" ] && [ "$2" != +++ ] || return
    # A comment starts where a word would. Inside quotes, no word starts.
    _word="([^[:space:]#\"']|\"[^\"]*\"|'[^']*')([^[:space:]\"']|\"[^\"]*\"|'[^']*')*"
    _text=$(LC_ALL=C sed -E "s/^([[:space:]]*(${_word}[[:space:]]+)*)#.*/\\1/; s/[[:space:]]*\$//" <"$_file")
    printf '%s\n' "$_text"
    print_option_files "$_text" "+$2"
}

# Prints each option in text $1, which may have quotes, on a line of its own.
print_options() {
    printf %s "$1" | xargs printf '%s\n' 2>/dev/null
}

# Does print_option_file for each option in text $1.
print_option_files() {
    print_options "$1" | while IFS= read -r _option; do
        print_option_file "$_option" "$2"
    done
}

may_name_file() {
    case $1 in *@* | *-XX:Flags=* | *-XX:VMOptionsFile=*) return 0 ;; esac
    return 1
}

# Adds these options to $user_options, with the text of the files that they name.
add_user_options() {
    for _option do
        user_options="$user_options $_option"
        ! may_name_file "$_option" || user_options="$user_options $(print_option_file "$_option" '')"
    done
}

user_mentions() {
    for _text do
        case $user_options in *"$_text"*) return 0 ;; esac
    done
    return 1
}

# Adds those of these -XX flags to $default_flags that the user does not set. Of two, the JVM takes the later, and it
# reads its variables and a flags file before its arguments.
add_default_flags() {
    for _flag do
        _name=${_flag#-XX:} && _name=${_name#[+-]}
        user_mentions "${_name%%=*}" || default_flags="$default_flags $_flag"
    done
}

default_flags= user_options="${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}"
! may_name_file "$user_options" || user_options="$user_options $(print_option_files "$user_options" '')"

# Where the locale is ASCII, as a missing one is too, a JVM turns other bytes in arguments and paths into '?'.
widen_locale() {
    case "$PWD $*" in *[!\ -~]*) ;; *) return ;; esac
    case $(locale charmap 2>/dev/null) in '' | ANSI_X3.4-1968 | *ASCII) export LC_ALL=C.UTF-8 ;; esac
}

# Becomes a JVM with the flags that the launcher and the PEs share. One that cannot use the archive runs without
# it and says nothing. Mapping the archive where it was dumped saves patching all its pointers at each start.
exec_java() {
    widen_locale "$@"
    # Schedulers warn with these signals. They do no harm until the program handles them, and the JVM, which would take
    # SIGUSR2 for its own use, gets a real-time signal for that.
    trap '' USR1 USR2
    export _JAVA_SR_SIGNUM="${_JAVA_SR_SIGNUM:-45}"
    add_default_flags -XX:-UsePerfData $tight_flags
    user_mentions -UnlockDiagnosticVMOptions ArchiveRelocationMode ||
        set -- -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0 "$@"
    if [ -f "$archive" ] && ! user_mentions SharedArchiveFile AOTCache AOTConfiguration AOTMode; then
        set -- "-XX:SharedArchiveFile=$archive" "$@"
    fi
    case $user_options in *-Xlog*cds* | *-Xlog*aot*) ;; *) set -- '-Xlog:cds*=off,aot*=off' "$@" ;; esac
    exec "$jdk/bin/java" --enable-native-access=ALL-UNNAMED "-Djshmem.home=$root" $default_flags "$@"
}

# Becomes the JVM of a tool such as oshrun, building first if need be: exec_tool MAIN_CLASS ARGUMENT...
exec_tool() {
    prepare_java
    export JSHMEM_JDK="$jdk" JSHMEM_NO_BUILD=1
    set -f # the options are split into words, and no more
    set -- ${JSHMEM_LAUNCHER_OPTIONS:-} -cp "$class_path" "$@"

    # The JVM's variables are meant for the PEs. A collector, a heap size or an agent in them could stop this JVM,
    # so they are hidden from it, and the class SiteEnvironment puts them back. Only the parameters in them get through.
    add_user_options ${JSHMEM_JAVA_OPTIONS:-}
    case $user_options in *-Dshmem.*)
        _properties=$(print_options "$user_options" | grep '^-Dshmem\.') _ifs=$IFS IFS='
'
        set -- $_properties "$@"
        IFS=$_ifs
        ;;
    esac
    [ -z "${JAVA_TOOL_OPTIONS+set}" ] || export JSHMEM_HIDDEN_JAVA_TOOL_OPTIONS="$JAVA_TOOL_OPTIONS"
    [ -z "${JDK_JAVA_OPTIONS+set}" ] || export JSHMEM_HIDDEN_JDK_JAVA_OPTIONS="$JDK_JAVA_OPTIONS"
    [ -z "${_JAVA_OPTIONS+set}" ] || export JSHMEM_HIDDEN__JAVA_OPTIONS="$_JAVA_OPTIONS"
    unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
    user_options=${JSHMEM_LAUNCHER_OPTIONS:-}

    _heap=1g
    [ -z "$tight_flags" ] || _heap=128m
    # With the usual thresholds, a third of its time goes into compiling code that never runs again.
    add_default_flags -XX:Tier3InvocationThreshold=4000 -XX:Tier3MinInvocationThreshold=2000 \
        -XX:Tier3CompileThreshold=15000
    # oshrun says itself when it cannot start a thread. The JVM would say so on standard output.
    # Its few reflective calls are not worth the classes that the JDK would generate for them.
    exec_java -Xlog:os+thread=off -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xms32m -Xmx$_heap \
        -Djdk.reflect.useNativeAccessorOnly=true "$@"
}
