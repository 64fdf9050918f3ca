package dev.jshmem.benchmarks.compare;

import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Predicate;

/**
 * The jobs behind one table.
 *
 * @param columns the sides that have a column of their own
 * @param meanTarget the least geometric mean of the ratios
 */
record Suite(String title, List<Job> jobs, List<Side> columns, OptionalDouble meanTarget) {
    Suite(String title, List<Job> jobs, Side... columns) {
        this(title, jobs, List.of(columns), OptionalDouble.empty());
    }

    Suite withMeanOfAtLeast(double ratio) {
        return new Suite(title, jobs, columns, OptionalDouble.of(ratio));
    }

    /** The same jobs, with the targets for a change that must not slow them down. */
    Suite againstBaseline() {
        List<Job> retargeted = jobs.stream()
                .map(job -> job.withRows(
                        job.rows().stream().map(row -> row.atLeast(0.9)).toList()))
                .toList();
        return new Suite(title, retargeted, Side.BASELINE).withMeanOfAtLeast(0.98);
    }

    List<Row> rows() {
        return jobs.stream().flatMap(job -> job.rows().stream()).toList();
    }

    /** Keeps the rows whose label contains one of {@code substrings}; all of them, if there are none. */
    Suite select(List<String> substrings) {
        if (substrings.isEmpty()) {
            return this;
        }
        for (String substring : substrings) {
            if (rows().stream().noneMatch(row -> row.label().contains(substring))) {
                throw new CompareException("no row's label contains '" + substring + "'; --list shows them");
            }
        }
        Predicate<Row> chosen = row -> substrings.stream().anyMatch(row.label()::contains);
        List<Job> kept = jobs.stream()
                .map(job -> job.keeping(chosen))
                .filter(job -> !job.rows().isEmpty())
                .toList();
        // The target for the mean is for the whole table.
        return new Suite(title, kept, columns, OptionalDouble.empty());
    }
}
