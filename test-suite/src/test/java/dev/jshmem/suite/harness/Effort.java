package dev.jshmem.suite.harness;

import java.util.List;

/**
 * How much of the contract a configuration runs, so that slow protocols fit the time.
 *
 * @param budget generated programs per element type and team shape
 * @param roundsPercent scales the rounds of the long checks, together with the budget
 * @param shapes the numbers of PEs
 */
public record Effort(int budget, int roundsPercent, List<Integer> shapes) {
    static Effort everyShape(int budget, int roundsPercent) {
        return new Effort(budget, roundsPercent, List.of(1, 2, 3, 5, 8));
    }

    static Effort on(int budget, int roundsPercent, Integer... shapes) {
        return new Effort(budget, roundsPercent, List.of(shapes));
    }
}
