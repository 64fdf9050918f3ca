package dev.jshmem.oshrun.options;

import dev.jshmem.mca.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** oshrun's options. Each may be written with one dash or two, and a long one's value may follow an equals sign. */
public enum Option {
    NP("-np N", "the number of PEs (default: one for each slot, or each core)", "n", "c"),
    MCA("--mca NAME VALUE", "sets a parameter, such as --mca btl vader,self", "gmca"),
    X("-x NAME[=VALUE]", "sets a variable in the PEs' environment"),
    WDIR("--wdir DIR", "the PEs' working directory", "wd"),
    CP("-cp PATH", "the class path", "classpath", "class-path"),
    JAR("-jar", "the program is a jar"),
    APP("--app FILE", "takes the programs from a file, one on each line with its options"),
    TUNE("--tune FILE", "takes --mca and -x settings from a file", "am", "amca"),
    HOST("--host a,b:4", "the hosts, each with its slots (default: the allocation, or this host)", "hosts", "H"),
    HOSTFILE("--hostfile FILE", "the same from a file, with lines such as \"a slots=4\"", "machinefile", "f"),
    MAP_BY("--map-by UNIT", "slot, node, socket, numa, l3cache, core, seq or ppr:N:UNIT; add :PE=N for N cores each"),
    RANK_BY("--rank-by UNIT", "numbers the PEs by slot, node, core, or the unit of --map-by"),
    NPERNODE("--npernode N", "N PEs on each host; also -N", "N"),
    PPN("-ppn N", "the same, but further PEs start again at the first host", "perhost"),
    RANKFILE("--rankfile FILE", "each PE's host and cores, in lines such as \"rank 0=a slot=0-3\"", "rf"),
    NOLOCAL("--nolocal", "puts no PE on this host"),
    OVERSUBSCRIBE("--oversubscribe", "lets PEs outnumber the slots, which is the default"),
    NOOVERSUBSCRIBE("--nooversubscribe", "refuses more PEs than slots"),
    BIND_TO("--bind-to UNIT", "hwthread, core, l3cache, numa, socket or none (default: an equal share of the cores)"),
    CPUS_PER_PROC("--cpus-per-proc N", "N cores for each PE", "cpus-per-rank"),
    CPU_SET("--cpu-set LIST", "the cores of each host that PEs may use, such as 0-3,8", "cpu-list"),
    USE_HWTHREAD_CPUS("--use-hwthread-cpus", "counts hardware threads in place of cores"),
    DISPLAY_MAP("--display-map", "prints which PEs run on which host"),
    DISPLAY_ALLOCATION("--display-allocation", "prints the hosts and their slots"),
    REPORT_BINDINGS("--report-bindings", "prints each PE's CPUs"),
    LAUNCHER("--launcher NAME", "hands over to hydra, openmpi, prterun, srun, or one of them by its path"),
    DRY_RUN("--dry-run", "prints the command and starts nothing"),
    DIAGNOSE("--diagnose", "in place of a program: tries the hosts, the network and the limits, and reports"),
    ALLOW_RUN_AS_ROOT("--allow-run-as-root", "accepted, and passed on to Open MPI's launcher"),
    TAG_OUTPUT("--tag-output", "starts each line with its PE and stream"),
    TIMESTAMP_OUTPUT("--timestamp-output", "starts each line with the time"),
    MERGE_STDERR_TO_STDOUT("--merge-stderr-to-stdout", "sends the PEs' errors to standard output"),
    OUTPUT_FILENAME("--output-filename DIR", "copies output to DIR/1/rank.N/stdout and stderr; DIR:nocopy diverts it"),
    STDIN("--stdin PE|all|none", "who reads standard input (default: PE 0)"),
    TIMEOUT("--timeout SECONDS", "after this time, says who waits for what and ends the job"),
    CHECK("--check", "finds data races, deadlocks and mismatched collectives"),
    PROFILE("--profile[=PATH]", "records traffic and waiting, and writes a report"),
    HOLD("--hold", "stops every PE before its main method, until Enter or SIGCONT"),
    DEBUG("--debug PES", "these PEs, such as 0,2-3 or all, wait for a Java debugger on loopback"),
    DEBUG_PORT("--debug-port N", "PE p listens for it on port N + p (default: any free port)"),
    CONTROLLER("--controller CMD", "runs this shell command beside each PE, with JSHMEM_TARGET_PID set"),
    CONTROLLER_WAIT("--controller-wait SECONDS", "how long controllers may go on after the job (default: 3)"),
    VERBOSE("--verbose", "prints the map and the launcher's command before the job starts", "v"),
    QUIET("--quiet", "leaves out oshrun's notes", "q"),
    VERSION("--version", "prints the version", "V"),
    HELP("--help", "prints this text", "h");

    private static final int SHORTEST_SUGGESTION = 4;

    private static final String USAGE = """
            Usage: oshrun [options] File.java [arguments]
                   oshrun [options] -cp PATH MainClass [arguments]
                   oshrun [options] -jar app.jar [arguments]
                   oshrun [options] command [arguments]
                   oshrun [options] -np N program [arguments] : -np N program [arguments] ...
            Runs a program as the PEs of one job, on this host or through a cluster's launcher.

            """;

    private final String synopsis;
    private final String meaning;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
    private final List<String> aliases;

    Option(String synopsis, String meaning, String... aliases) {
        this.synopsis = synopsis;
        this.meaning = meaning;
        this.aliases = List.of(aliases);
    }

    /** Takes a word without its value. */
    static @Nullable Option named(String word) {
        String bare = withoutDashes(word);
        for (Option option : values()) {
            if (option.bareName().equals(bare) || option.aliases.contains(bare)) {
                return option;
            }
        }
        return null;
    }

    /** A sentence with a space before it, or nothing. */
    static String suggestion(String word) {
        String bare = withoutDashes(word);
        List<String> names = new ArrayList<>(OtherOptions.names());
        for (Option option : values()) {
            names.add(option.bareName());
            names.addAll(option.aliases);
        }
        // Short names lie close together, and so do an option and its opposite.
        names.removeIf(name -> Math.min(name.length(), bare.length()) < SHORTEST_SUGGESTION
                || name.contains(":")
                || name.startsWith("no") != bare.startsWith("no"));
        return Spelling.oneSlipAway(bare, names)
                .map(name -> " Did you mean --" + name + "?")
                .orElse("");
    }

    public static String help() {
        StringBuilder text = new StringBuilder(USAGE);
        for (Option option : values()) {
            text.append("  %-26s %s\n".formatted(option.synopsis, option.meaning));
        }
        return text + "  %-26s %s\n\n".formatted("-D..., -X..., -ea", "options for each PE's JVM")
                + "SIGUSR1 makes oshrun say who waits for what. oshmem_info lists the parameters and transports.\n"
                + "Other options of Open MPI's mpirun are obeyed too, or refused with the reason.\n";
    }

    private String bareName() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static String withoutDashes(String word) {
        return word.substring(word.startsWith("--") ? 2 : 1);
    }

    /** As the help writes it. */
    @Override
    public String toString() {
        return (synopsis.startsWith("--") ? "--" : "-") + bareName();
    }
}
