package dev.jshmem.oshrun.cluster;

import dev.jshmem.bootstrap.Bootstrap;
import dev.jshmem.bootstrap.Bootstraps;
import java.util.List;

/** Prints three rounds of status: with no problem, with one on every PE but PE 1, and with none again. */
public final class ProblemsPe {
    private ProblemsPe() {}

    public static void main(String[] arguments) {
        Bootstrap job = Bootstraps.join();
        List<String> before = job.shareProblem("");
        List<String> problems = job.shareProblem(job.pe() == 1 ? "" : "no port " + job.pe());
        List<String> after = job.shareProblem("");
        System.out.println(before + " " + problems + " " + after);
        job.barrier();
        job.leave();
    }
}
