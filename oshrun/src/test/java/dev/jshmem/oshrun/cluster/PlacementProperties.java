package dev.jshmem.oshrun.cluster;

import static dev.jshmem.oshrun.cluster.TestCluster.hostsIn;
import static dev.jshmem.oshrun.cluster.TestCluster.words;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jshmem.oshrun.base.Numbers;
import dev.jshmem.oshrun.testing.Launch;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/** For random hosts, slots and mappings, --display-map tells the truth, and agrees with Open MPI. */
@PropertyDefaults(tries = 20, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
class PlacementProperties {
    private static final Pattern MAP_LINE = Pattern.compile("(?m)^(?:# )?  (\\w+): PEs? ([0-9,-]+)");

    private static final List<String> MAPPINGS = List.of(
            "--map-by slot",
            "--map-by node",
            "--map-by node",
            "--map-by core",
            "--map-by socket",
            "--map-by slot --rank-by node",
            "--map-by node --rank-by slot",
            "--map-by ppr:N:node",
            "--map-by ppr:N:node --rank-by node",
            "--npernode N",
            "--map-by seq");

    /**
     * A job.
     *
     * @param percent how many PEs it has, of those that fit
     * @param split where a second program begins, in percent of the PEs; none does from 100
     */
    record Case(List<String> hosts, List<Integer> slots, String mapping, int percent, int split, boolean inFile) {
        int leastSlots() {
            return slots.subList(0, hosts.size()).stream().min(Integer::compare).orElseThrow();
        }

        int room() {
            return mapping.contains("N")
                    ? leastSlots() * hosts.size()
                    : slots.subList(0, hosts.size()).stream().reduce(0, Integer::sum);
        }

        boolean isSequence() {
            return mapping.endsWith("seq");
        }

        /** The options and programs. */
        List<String> arguments() throws IOException {
            boolean mayOverfill = !mapping.contains("N") && !isSequence();
            int pes = Math.max(1, room() * (mayOverfill ? percent : Math.min(100, percent)) / 100);
            int first = mayOverfill && !mapping.contains("rank-by") ? pes * split / 100 : 0;
            String programs = first > 0 && first < pes
                    ? "-np " + first + " WHERE : -np " + (pes - first) + " WHERE"
                    : "-np " + pes + " WHERE";
            return words(mapping.replace("N", Integer.toString(leastSlots())) + " " + hostOption() + " " + programs);
        }

        private String hostOption() throws IOException {
            List<String> entries = new ArrayList<>();
            for (int round = 0; isSequence() && entries.size() < room(); round++) {
                for (int host = 0; host < hosts.size(); host++) {
                    if (round < slots.get(host)) {
                        entries.add(hosts.get(host));
                    }
                }
            }
            for (int host = 0; !isSequence() && host < hosts.size(); host++) {
                entries.add(hosts.get(host) + (inFile ? " slots=" : ":") + slots.get(host));
            }
            return inFile || isSequence()
                    ? "--hostfile " + Files.write(scratch.resolve("hostfile"), entries)
                    : "--host " + String.join(",", entries);
        }
    }

    private static Path scratch;
    private static TestCluster cluster;

    @BeforeContainer
    static void start() throws IOException {
        scratch = Files.createTempDirectory("placement");
        cluster = new TestCluster(scratch);
    }

    @AfterContainer
    static void stop() throws IOException, InterruptedException {
        if (cluster != null) {
            cluster.close();
        }
        try (Stream<Path> files = Files.walk(scratch)) {
            files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        }
    }

    @Property
    void pesLandWhereTheMapSays(@ForAll("anyJobs") Case job) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("--display-map"));
        arguments.addAll(job.arguments());
        for (String launcher : TestCluster.launchers()) {
            Launch.Result result = cluster.oshrun(launcher, arguments).run();
            assertEquals(displayed(result), hostsIn(result), launcher + " " + arguments);
        }
    }

    @Property(tries = 30)
    void withinTheSlotsTheMapIsOpenMpis(@ForAll("jobsThatOpenMpiAgreesOn") Case job) throws IOException {
        List<String> ours = new ArrayList<>(List.of("--dry-run", "--display-map"));
        ours.addAll(job.arguments());
        List<String> theirs = new ArrayList<>(List.of(TestCluster.program("openmpi"), "--bind-to", "none"));
        theirs.addAll(job.arguments());
        assertEquals(
                hostsIn(cluster.command(theirs).run()),
                displayed(cluster.oshrun("openmpi", ours).run()),
                theirs.toString());
    }

    @Provide
    Arbitrary<Case> anyJobs() {
        return jobs(140);
    }

    /**
     * Open MPI 4 and 5 differ. 4 moves this host to the front, and oshrun keeps the order, as 5 does. By node
     * over unequal slots, and for a second program, oshrun follows 4.
     */
    @Provide
    Arbitrary<Case> jobsThatOpenMpiAgreesOn() {
        return jobs(100)
                .filter(job -> TestCluster.isNewer()
                        ? job.split >= 100
                                && (!job.mapping.startsWith("--map-by node")
                                        || job.room() == job.leastSlots() * job.hosts.size())
                        : job.isSequence() || job.hosts.indexOf("head") <= 0);
    }

    private static Arbitrary<Case> jobs(int mostPercent) {
        Arbitrary<List<String>> hosts = Arbitraries.shuffle(TestCluster.HOSTS)
                .flatMap(order -> Arbitraries.of(2, 3, 3, 4).map(count -> order.subList(0, count)));
        return Combinators.combine(
                        hosts,
                        Arbitraries.of(1, 2, 3, 4, 5).list().ofSize(TestCluster.HOSTS.size()),
                        Arbitraries.of(MAPPINGS),
                        uniform(30, mostPercent),
                        uniform(0, 300),
                        Arbitraries.of(true, false))
                .as(Case::new);
    }

    private static Arbitrary<Integer> uniform(int least, int most) {
        return Arbitraries.randomValue(random -> random.nextInt(least, most + 1));
    }

    /** Each PE's host, as --display-map printed it. */
    private static String displayed(Launch.Result result) {
        TreeMap<Integer, String> hosts = new TreeMap<>();
        for (Matcher line = MAP_LINE.matcher(result.out()); line.find(); ) {
            String host = line.group(1);
            Numbers.ranges(line.group(2), 1000).stream().forEach(pe -> hosts.put(pe, host));
        }
        assertEquals(hosts.size() - 1, hosts.isEmpty() ? 0 : hosts.lastKey(), result.toString());
        return String.join(" ", hosts.values());
    }
}
