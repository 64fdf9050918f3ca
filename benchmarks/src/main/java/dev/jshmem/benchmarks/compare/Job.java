package dev.jshmem.benchmarks.compare;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One start of a program, and the rows that it yields. The sides take turns job by job.
 *
 * @param peerSeconds if not 0, the last argument is a count, which {@link Sizing} sets so that a peer's job takes this long
 */
record Job(
        MeasuredProgram program,
        int pes,
        List<String> arguments,
        Timer timer,
        List<Row> rows,
        boolean tcp,
        int peerSeconds) {
    /** How long a warmed job repeats its program. A JVM on one slow core compiles for the first two seconds. */
    static final String WARM_SECONDS = "5";

    static final String WARM_SECONDS_IN_C = "1";

    private static final Pattern VERIFIED_RUN =
            Pattern.compile(": ([0-9]+[.,][0-9]+) ms, verified$", Pattern.MULTILINE);

    enum Timer {
        /** The program is told its rows and prints their figures. */
        PROGRAM,
        /** The job's one row is the time from the launcher's start to its exit. */
        WALL_CLOCK,
        /** The program prints the time of day and fails. The one row is the time from then to the launcher's exit. */
        AFTER_FAULT,
        /** An example is repeated, and the one row is the median of the times that the later half of its runs print. */
        WARMED,
        /** The one row is the most memory that the launcher and the PEs held together. */
        PEAK_MEMORY
    }

    /** Over shared memory. */
    Job(MeasuredProgram program, int pes, List<String> arguments, Timer timer, List<Row> rows) {
        this(program, pes, arguments, timer, rows, false);
    }

    Job(MeasuredProgram program, int pes, List<String> arguments, Timer timer, List<Row> rows, boolean tcp) {
        this(program, pes, arguments, timer, rows, tcp, 0);
    }

    Job keeping(Predicate<Row> chosen) {
        return withRows(rows.stream().filter(chosen).toList());
    }

    Job withRows(List<Row> others) {
        return new Job(program, pes, arguments, timer, others, tcp, peerSeconds);
    }

    Map<Row, Reading> run(Contender contender) throws IOException, InterruptedException {
        Optional<List<String>> launch = contender.command(this);
        if (launch.isEmpty()) {
            return Map.of();
        }
        List<String> command = new ArrayList<>(launch.get());
        command.addAll(arguments);
        return switch (timer) {
            case PROGRAM -> {
                rows.forEach(row -> command.add(row.key()));
                yield readings(contender.side(), Command.run(command).output());
            }
            case WALL_CLOCK -> {
                rehearse(command);
                yield only(Command.run(command).elapsedNanos() / 1e6, Unit.MILLIS);
            }
            case AFTER_FAULT -> only(millisAfterFault(Command.runToFailure(command)), Unit.MILLIS);
            case WARMED -> only(warmedMillis(Command.run(command).output()), Unit.MILLIS);
            case PEAK_MEMORY -> {
                var peak = new PeakMemory();
                Command.run(command, Duration.ofMillis(10), peak);
                yield only(peak.mebibytes(), Unit.JOB_MEMORY);
            }
        };
    }

    /**
     * A virtual machine may hand pages that have been free for two seconds back to its host, and touching them then takes
     * many times as long. So an untimed run touches them first. A job that ends in a count needs only a count of 1.
     */
    private void rehearse(List<String> command) throws IOException, InterruptedException {
        List<String> brief = new ArrayList<>(command);
        if (peerSeconds > 0) {
            brief.set(brief.size() - 1, "1");
        }
        Command.run(brief);
    }

    private Map<Row, Reading> only(double value, Unit unit) {
        return Map.of(rows.getFirst(), new Reading(value, unit, OptionalDouble.empty()));
    }

    private static double millisAfterFault(Command.Outcome outcome) {
        Matcher fault = Pattern.compile("fault at ([0-9]+)").matcher(outcome.output());
        if (!fault.find()) {
            throw new CompareException("a program failed before its planted fault:\n" + outcome.output());
        }
        return (double) (outcome.end().toEpochMilli() - Long.parseLong(fault.group(1)));
    }

    /** The time of the main loop in each run that an example has printed. */
    static double[] loopMillis(String output) {
        return VERIFIED_RUN
                .matcher(output)
                .results()
                .mapToDouble(run -> Double.parseDouble(run.group(1).replace(',', '.')))
                .toArray();
    }

    static double warmedMillis(String output) {
        double[] runs = loopMillis(output);
        if (runs.length < 2) {
            throw new CompareException("a program was to print two verified runs or more:\n" + output);
        }
        return Results.median(Arrays.stream(runs, runs.length / 2, runs.length)).orElseThrow();
    }

    Map<Row, Reading> readings(Side side, String output) {
        Map<String, Reading> printed = Reading.parse(output);
        Map<Row, Reading> readings = new HashMap<>();
        for (Row row : rows) {
            Reading reading = printed.get(row.key());
            if (reading != null) {
                readings.put(row, reading);
            } else if (side.role() != Side.Role.REFERENCE) {
                throw new CompareException(side.name() + " gave no figure for " + row.label() + ":\n" + output);
            }
        }
        return readings;
    }
}
