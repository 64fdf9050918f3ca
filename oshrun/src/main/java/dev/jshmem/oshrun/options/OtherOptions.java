package dev.jshmem.oshrun.options;

import dev.jshmem.oshrun.base.LaunchException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options of Open MPI 4's and 5's mpirun, and a few of MPICH's, that are not among oshrun's own. */
final class OtherOptions {
    /** What becomes of an option. */
    enum Treatment {
        /** The text is oshrun's way to say it, with {@code $1} and {@code $2} for its values. It may be empty. */
        SYNONYM,
        /** Its value is a list, of which each item is a switch or a synonym under the name OPTION:ITEM. */
        LIST,
        /** It concerns Open MPI's daemons, and is passed on to that launcher. */
        FOR_OPEN_MPI,
        /** The text is the reason. */
        REFUSED
    }

    /** One option, and how many values follow it. */
    record Rule(Treatment treatment, int values, String text) {
        /** A synonym's words. A value stays one word, whatever it holds. */
        List<String> rewrite(List<String> given) {
            List<String> words = new ArrayList<>();
            for (String word : text.isEmpty() ? new String[0] : text.split(" ", -1)) {
                String[] pieces = word.split("\\$", -1);
                StringBuilder filled = new StringBuilder(pieces[0]);
                for (int i = 1; i < pieces.length; i++) {
                    filled.append(given.get(pieces[i].charAt(0) - '1')).append(pieces[i].substring(1));
                }
                words.add(filled.toString());
            }
            return words;
        }
    }

    private static final Map<String, Rule> RULES = new LinkedHashMap<>();

    static {
        synonym("pernode", 0, "--npernode 1");
        synonym("npersocket", 1, "--map-by ppr:$1:socket --bind-to socket");
        synonym("ppr", 1, "--map-by ppr:$1");
        synonym("bynode", 0, "--map-by node");
        synonym("byslot", 0, "--map-by slot");
        synonym("bycore", 0, "--map-by core");
        synonym("bind-to-core", 0, "--bind-to core");
        synonym("bind-to-socket", 0, "--bind-to socket");
        synonym("default-hostfile", 1, "-x OMPI_MCA_orte_default_hostfile=$1");
        synonym("do-not-launch", 0, "--dry-run");
        synonym("display-devel-map display-diffable-map display:map display:map-devel", 0, "--display-map");
        synonym("display-devel-allocation display:allocation display:alloc", 0, "--display-allocation");
        synonym("display:bindings display:bind", 0, "--report-bindings");
        synonym("output:tag prepend-rank l", 0, "--tag-output");
        synonym("output:timestamp", 0, "--timestamp-output");
        synonym("output:merge-stderr-to-stdout", 0, "--merge-stderr-to-stdout");
        synonym("output-directory output:dir output:directory", 1, "--output-filename $1");
        synonym("set-env", 1, "-x $1");
        synonym("genv env", 2, "-x $1=$2");
        synonym("omca gomca", 2, "--mca $1 $2");
        synonym("prtemca", 2, "-x PRTE_MCA_$1=$2");
        synonym("pmixmca gpmixmca", 2, "-x PMIX_MCA_$1=$2");
        // These ask for what oshrun does anyway.
        synonym("genvall disable-recovery report-child-jobs-separately report-state-on-timeout", 0, "");

        add("display output", Treatment.LIST, 1, "");

        add("prefix pmix-prefix launch-agent tmpdir spawn-timeout", Treatment.FOR_OPEN_MPI, 1, "");
        add("noprefix debug-daemons debug-daemons-file debug-devel d", Treatment.FOR_OPEN_MPI, 0, "");
        add("leave-session-attached show-progress hetero-nodes novm do-not-resolve", Treatment.FOR_OPEN_MPI, 0, "");

        refuse(
                "dvm hnp terminate max-vm-size daemonize keepalive singleton set-sid ompi-server report-uri"
                        + " report-events test-suicide use-regexp personality pset runtime-options",
                "it controls Open MPI's own runtime, and oshrun runs one job with no daemon of its own. Start"
                        + " bin/oshjava with mpirun itself if you need it");
        refuse(
                "continuous enable-recovery max-restarts with-ft initial-errhandler",
                "OpenSHMEM has no recovery, so a PE that fails ends the job. Restart from a checkpoint");
        refuse(
                "debugger tv xterm stop-on-exec stop-in-init stop-in-app output-proctable",
                "PEs are JVMs. Use --debug for a Java debugger, or --hold, which prints their process ids");
        refuse("get-stack-traces", "--timeout says by itself at which line each PE stands. For more, use jcmd");
        refuse(
                "preload-binary s preload-files set-cwd-to-session-dir",
                "oshrun copies no files and makes no session directory. Use a directory that all hosts share");
        refuse("path", "oshrun looks for the program on the PATH. Give its full name, or -x PATH=...");
        refuse("unset-env prepend-env append-env", "PEs inherit oshrun's environment. Change that, or use -x");
        refuse("forward-signals", "oshrun always passes on SIGUSR1, SIGUSR2, SIGTSTP and SIGCONT, and no others");
        refuse("report-pid", "start oshrun with & and read the shell's $! instead");
        refuse("xml xml-file", "oshrun writes no XML. Use --tag-output or --output-filename");
        refuse("stream-buffering", "it sets the C library's buffers, which Java does not use");
        refuse("display-topo", "oshrun does not draw hosts. Use lstopo, or --report-bindings");
        refuse("display-comm display-comm-finalize", "use --mca spml_verbose 1, or --diagnose");
        refuse("cartofile cf", "oshrun reads a host's layout from the kernel. Use a rankfile to place PEs yourself");
        refuse("index-argv-by-rank", "a Java program has no argv[0]. Use Shmem.myPe()");
        refuse("add-host add-hostfile", "a job's hosts are fixed at its start. Name them all in --host or --hostfile");
        refuse("app-pmix-prefix no-app-prefix", "choose the PEs' libpmix with --mca pmix_library PATH");
        refuse("gpu-support memory-alloc-kinds", "JShmem uses only the host's memory");
        refuse("soft arch file", "it belongs to MPI's dynamic processes, which OpenSHMEM lacks");
    }

    private OtherOptions() {}

    /** Takes a name without dashes. */
    static @Nullable Rule named(String name) {
        return RULES.get(name);
    }

    static Set<String> names() {
        return RULES.keySet();
    }

    /** oshrun's words for a list such as {@code --output tag,dir=logs}. */
    static List<String> rewriteList(String option, String list) throws LaunchException {
        List<String> words = new ArrayList<>();
        for (String item : list.split(",", -1)) {
            String[] sides = item.split("=", 2);
            Rule rule = RULES.get(option + ":" + sides[0].toLowerCase(Locale.ROOT));
            if (rule == null || rule.values != sides.length - 1) {
                List<String> items = RULES.entrySet().stream()
                        .filter(entry -> entry.getKey().startsWith(option + ":"))
                        .map(entry -> entry.getKey().substring(option.length() + 1)
                                + (entry.getValue().values > 0 ? "=NAME" : ""))
                        .toList();
                throw LaunchException.usage(
                        "--" + option + " has no '" + item + "' here. It takes " + String.join(", ", items) + ".");
            }
            words.addAll(rule.rewrite(List.of(sides).subList(1, sides.length)));
        }
        return words;
    }

    private static void synonym(String names, int values, String words) {
        add(names, Treatment.SYNONYM, values, words);
    }

    private static void refuse(String names, String reason) {
        add(names, Treatment.REFUSED, 0, reason);
    }

    private static void add(String names, Treatment treatment, int values, String text) {
        for (String name : names.split(" ", -1)) {
            RULES.put(name, new Rule(treatment, values, text));
        }
    }
}
