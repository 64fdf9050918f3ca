package dev.jshmem.benchmarks.compare;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The command line. {@code mca} holds whole {@code --mca NAME VALUE} triples, ready for the launcher. */
record Options(
        Comparison comparison,
        List<String> rows,
        int rounds,
        boolean ours,
        boolean peers,
        boolean pcj,
        List<String> mca,
        List<Path> peerPrefixes,
        Optional<Path> baseline,
        boolean markdown,
        Optional<Path> chart,
        boolean list,
        boolean help) {
    static final String USAGE = """
            Usage: benchmarks/compare [OPTION]... [ROW]...
            Measures JShmem, Open MPI and the bare hardware in turns, and prints how they compare.

              ROW               only rows whose label contains one of these, such as reduce or put_bw/1M
              --suite NAME      the table: shm (shared memory, the default), tcp, ofi (libfabric's tcp provider),
                                apps (the examples against their twins in C), loops (getLocal against Java arrays),
                                calls (strided, scattered and other calls against another way), high (values, global
                                arrays, teams and nonblocking collectives against hand-written code), scaling (more
                                data, more PEs), exposed (bandwidth by protocol), overlap (nonblocking transfers
                                beside a sleep), tools (the cost of --profile and --check), launch (start, failure
                                and idleness) or memory (control memory per PE)
              --list            print the rows' labels and stop
              --rounds N        rounds to take the median of (default 5)
              --ours            JShmem only; needs no C compiler
              --peers           the other libraries and the floor only
              --no-pcj          leave PCJ out of the tcp table, which halves its time
              --mca NAME VALUE  a parameter for JShmem; may be repeated
              --peer PREFIX     another Open MPI installation, beside the one on PATH; may be repeated.
                                JSHMEM_PEERS holds more, separated by colons
              --baseline DIR    measure against another checkout of JShmem, in place of Open MPI
              --markdown        print a Markdown table
              --chart FILE      also draw the ratios, as SVG
            """;

    static Options parse(List<String> args, Map<String, String> environment) {
        List<String> rows = new ArrayList<>();
        List<String> mca = new ArrayList<>();
        List<Path> prefixes = new ArrayList<>();
        Arrays.stream(environment.getOrDefault("JSHMEM_PEERS", "").split(":", -1))
                .filter(prefix -> !prefix.isEmpty())
                .forEach(prefix -> prefixes.add(Path.of(prefix)));
        Comparison comparison = Comparison.SHM;
        boolean pcj = true;
        int rounds = 5;
        boolean ours = true;
        boolean peers = true;
        Optional<Path> baseline = Optional.empty();
        boolean markdown = false;
        Optional<Path> chart = Optional.empty();
        boolean list = false;
        boolean help = false;
        Deque<String> rest = new ArrayDeque<>(args);
        while (!rest.isEmpty()) {
            String word = rest.remove();
            switch (word) {
                case "--suite" -> comparison = Comparison.named(value(word, rest));
                case "--no-pcj" -> pcj = false;
                case "--rounds" -> rounds = rounds(value(word, rest));
                case "--ours" -> peers = false;
                case "--peers" -> ours = false;
                case "--mca" -> mca.addAll(List.of(word, value(word, rest), value(word, rest)));
                case "--peer" -> prefixes.add(Path.of(value(word, rest)));
                case "--baseline" -> baseline = Optional.of(checkout(value(word, rest)));
                case "--markdown" -> markdown = true;
                case "--chart" -> chart = Optional.of(chartFile(value(word, rest)));
                case "--list" -> list = true;
                case "--help", "-h" -> help = true;
                default -> {
                    if (word.startsWith("-")) {
                        throw new CompareException("unknown option " + word + "; see --help");
                    }
                    rows.add(word);
                }
            }
        }
        if (!ours && !peers) {
            throw new CompareException("--ours and --peers exclude each other; give neither to measure both");
        }
        if (!ours && comparison == Comparison.MEMORY) {
            throw new CompareException("the memory table has no peers; leave out --peers");
        }
        if (baseline.isPresent() && !(ours && peers && prefixes.isEmpty() && comparison.hasOtherLibraries())) {
            throw new CompareException("--baseline takes the place of Open MPI in the tables shm, tcp, apps and launch;"
                    + " choose one of those, and leave out --ours, --peers, --peer and JSHMEM_PEERS");
        }
        if (chart.isPresent() && !(ours && peers)) {
            throw new CompareException("--chart draws ratios, which need both sides; leave out --ours and --peers");
        }
        return new Options(
                comparison, rows, rounds, ours, peers, pcj, mca, prefixes, baseline, markdown, chart, list, help);
    }

    private static String value(String option, Deque<String> rest) {
        if (rest.isEmpty()) {
            throw new CompareException(option + " lacks a value; see --help");
        }
        return rest.remove();
    }

    private static Path checkout(String name) {
        Path directory = Path.of(name).toAbsolutePath();
        if (!Files.isExecutable(directory.resolve("bin/oshrun"))) {
            throw new CompareException("--baseline is '" + name + "'; give a checkout of JShmem, which has bin/oshrun");
        }
        return directory;
    }

    /** Checked now, since it is written after minutes of measuring. */
    private static Path chartFile(String name) {
        Path file = Path.of(name).toAbsolutePath();
        Path directory = file.getParent();
        if (directory == null
                || Files.isDirectory(file)
                || !Files.isDirectory(directory)
                || !Files.isWritable(directory)) {
            throw new CompareException("--chart is '" + name + "'; give a file in a directory that you may write to");
        }
        return file;
    }

    private static int rounds(String text) {
        if (!text.matches("[1-9][0-9]{0,3}")) {
            throw new CompareException("--rounds is '" + text + "'; give a number from 1 to 9999");
        }
        return Integer.parseInt(text);
    }
}
