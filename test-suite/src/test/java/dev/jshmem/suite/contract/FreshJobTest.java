package dev.jshmem.suite.contract;

import dev.jshmem.Shmem;
import dev.jshmem.suite.contract.Case.Generated;
import dev.jshmem.suite.harness.Memory;
import dev.jshmem.suite.harness.Type;
import dev.jshmem.suite.model.Interpreter;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/** What the matrix of long-lived jobs leaves out: a new heap and new counters each time, and the other team shapes. */
class FreshJobTest {
    // Beyond 11 PEs the model's complex products of floats would round.
    @Property(tries = 25)
    void aProgramMatchesTheModel(@ForAll @IntRange(min = 1, max = 11) int pes, @ForAll("programs") Generated program) {
        var calls = program.calls(pes);
        Shmem.run(pes, shmem -> Interpreter.run(shmem, Memory.HEAP, program.type(), calls));
    }

    @Provide
    Arbitrary<Generated> programs() {
        return Arbitraries.of(Type.class).flatMap(Generated::arbitrary);
    }
}
