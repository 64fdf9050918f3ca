package dev.jshmem.benchmarks.compare;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The program behind {@code benchmarks/compare}. */
public final class Compare {
    private Compare() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        try {
            System.exit(run(List.of(args)));
        } catch (CompareException e) {
            System.err.println("compare: " + e.getMessage());
            System.exit(1);
        }
    }

    private static int run(List<String> args) throws IOException, InterruptedException {
        Options options = Options.parse(args, System.getenv());
        if (options.help()) {
            System.out.print(Options.USAGE);
            return 0;
        }
        Comparison comparison = options.comparison();
        Suite whole = options.baseline().isPresent() ? comparison.suite().againstBaseline() : comparison.suite();
        Suite suite = whole.select(options.rows());
        if (options.list()) {
            suite.rows().forEach(row -> System.out.println(row.label()));
            return 0;
        }
        Path checkout = Path.of(System.getProperty("jshmem.checkout", "."));
        if (options.ours() || !comparison.runsOtherLibraries(options)) {
            JShmem.build(checkout, checkout);
        }
        if (options.baseline().isPresent()) {
            JShmem.build(options.baseline().get(), checkout);
        }
        // Only now, because JShmem's first build may need the network.
        if (comparison.runsOtherLibraries(options) && !LoopbackNamespace.isCurrent()) {
            return LoopbackNamespace.rerun(args);
        }
        List<Contender> contenders = comparison.contenders(checkout, options);
        suite = Sizing.fit(suite, contenders);
        Results results = measure(suite, contenders, options.rounds());
        var report = new Report(suite, results);
        System.out.println(report.render(options.rounds(), options.markdown()));
        if (options.chart().isPresent()) {
            Files.writeString(options.chart().get(), Chart.of(suite, results, report.heading(options.rounds())));
        }
        return 0;
    }

    private static Results measure(Suite suite, List<Contender> contenders, int rounds)
            throws IOException, InterruptedException {
        var results = new Results();
        List<Contender> order = new ArrayList<>(contenders);
        for (int round = 1; round <= rounds; round++) {
            System.err.println("compare: " + suite.title() + ", round " + round + " of " + rounds);
            for (Job job : suite.jobs()) {
                for (Contender contender : order) {
                    contender
                            .counterpart(job)
                            .run(contender)
                            .forEach((row, reading) -> results.add(row, contender.side(), reading));
                }
            }
            // The machine's speed drifts, so no side may always go first.
            Collections.reverse(order);
        }
        return results;
    }
}
