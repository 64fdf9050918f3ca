package dev.jshmem.suite.contract;

import dev.jshmem.Shmem;
import dev.jshmem.suite.contract.Case.Generated;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.sessions.JqwikSession;

/**
 * The whole contract as a plain program, for any launcher.
 *
 * <p>Arguments: {@code CONFIGURATION SEED BUDGET}, then any cases to run in place of all. The launcher sets the
 * parameters; the configuration gives the kind of memory and the evidence. PE 0 ends with a line that starts with PASS.
 */
public final class Contract {
    private Contract() {}

    public static void main(String[] args) {
        Configuration configuration = Configuration.valueOf(args[0]);
        long seed = Long.parseLong(args[1]);
        int budget = Integer.parseInt(args[2]);
        Shmem.run(shmem -> {
            List<Case> cases =
                    new ArrayList<>(Arrays.stream(args).skip(3).map(Case::parse).toList());
            if (cases.isEmpty()) {
                for (Type type : Type.values()) {
                    JqwikSession.run(() ->
                            programs(type, shmem.nPes(), seed, budget).forEach(program -> cases.add(program.value())));
                }
                cases.addAll(Case.Check.all());
            }
            for (Case next : cases) {
                try {
                    next.run(shmem, configuration, budget);
                } catch (RuntimeException | AssertionError e) {
                    throw new AssertionError("to replay, pass " + args[0] + " " + seed + " " + budget + " " + next, e);
                }
            }
            shmem.barrierAll();
            if (shmem.myPe() == 0) {
                System.out.println("PASS " + cases.size() + " cases");
            }
        });
    }

    /** The programs of one cell of the matrix, which depend on the arguments alone. It needs a jqwik session. */
    public static List<Shrinkable<Generated>> programs(Type type, int pes, long seed, int budget) {
        RandomGenerator<Generated> generator = Generated.arbitrary(type).generator(1000);
        Random random = new Random((seed * 31 + pes) * 31 + type.name().hashCode());
        return generator.stream(random).limit(budget).toList();
    }
}
