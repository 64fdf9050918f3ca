package dev.jshmem.benchmarks.compare;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Sets the count of each job that is to take the best peer a given time, which differs fivefold between machines. */
final class Sizing {
    private Sizing() {}

    /** With no peer, the jobs keep their counts. */
    static Suite fit(Suite suite, List<Contender> contenders) throws IOException, InterruptedException {
        List<Job> jobs = new ArrayList<>();
        for (Job job : suite.jobs()) {
            jobs.add(job.peerSeconds() == 0 ? job : fit(job, contenders));
        }
        return new Suite(suite.title(), jobs, suite.columns(), suite.meanTarget());
    }

    /** How many turns of its loop make a job last {@code seconds}, if {@code count} of them gave these times. */
    static long countFor(int seconds, long count, double wholeMillis, double loopMillis) {
        return Math.max(1, Math.round(count * (1e3 * seconds - (wholeMillis - loopMillis)) / loopMillis));
    }

    private static Job fit(Job job, List<Contender> contenders) throws IOException, InterruptedException {
        long trial = Long.parseLong(job.arguments().getLast());
        long most = 0;
        for (Contender contender : contenders) {
            if (contender.side().role() == Side.Role.PEER) {
                List<String> command = new ArrayList<>(contender.command(job).orElseThrow());
                command.addAll(job.arguments());
                Command.Outcome outcome = Command.run(command);
                double loopMillis = Job.loopMillis(outcome.output())[0];
                most = Math.max(most, countFor(job.peerSeconds(), trial, outcome.elapsedNanos() / 1e6, loopMillis));
            }
        }
        List<String> arguments = new ArrayList<>(job.arguments());
        arguments.set(arguments.size() - 1, Long.toString(most == 0 ? trial : most));
        List<Row> rows = job.rows().stream()
                .map(row ->
                        row.noting(row.note().replace(String.join(" ", job.arguments()), String.join(" ", arguments))))
                .toList();
        return new Job(job.program(), job.pes(), arguments, job.timer(), rows, job.tcp(), job.peerSeconds());
    }
}
