package dev.jshmem.suite.contract;

import dev.jshmem.Shmem;
import dev.jshmem.suite.harness.Api;
import dev.jshmem.suite.harness.Configuration;
import dev.jshmem.suite.harness.Pe;
import dev.jshmem.suite.harness.Type;
import dev.jshmem.suite.model.Call;
import dev.jshmem.suite.model.Interpreter;
import dev.jshmem.suite.model.Model;
import dev.jshmem.suite.model.Step;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tuple;

/** One unit of the contract, which all PEs of a job run together. Its text is one word, and enough to replay it. */
public sealed interface Case {
    void run(Shmem shmem, Configuration configuration, int budget);

    static Case parse(String text) {
        String[] words = text.split(",", -1);
        if (text.contains(".")) {
            return Check.all().stream()
                    .filter(check -> check.toString().equals(text))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("there is no check " + text));
        }
        return new Generated(
                Type.valueOf(words[0]),
                Arrays.stream(words).skip(1).map(Step::parse).toList());
    }

    /** A generated program, checked against the sequential model. */
    record Generated(Type type, List<Step> steps) implements Case {
        static Arbitrary<Generated> arbitrary(Type type) {
            List<Tuple.Tuple2<Integer, Step.Kind>> kinds = Arrays.stream(Step.Kind.values())
                    .map(kind -> Tuple.of(kind.weight, kind))
                    .toList();
            Arbitrary<Integer> sizes =
                    Arbitraries.frequency(Tuple.of(20, 0), Tuple.of(20, 1), Tuple.of(8, 2), Tuple.of(2, 3));
            // A smaller seed makes no simpler step, so seeds do not shrink.
            Arbitrary<Integer> seeds = Arbitraries.randomValue(random -> random.nextInt(100_000));
            return Combinators.combine(Arbitraries.frequency(kinds), sizes, seeds)
                    .as(Step::new)
                    .list()
                    .ofMaxSize(120)
                    .withSizeDistribution(RandomDistribution.uniform())
                    .map(steps -> new Generated(type, steps));
        }

        public List<Call> calls(int pes) {
            return Model.plan(type, pes, steps).calls;
        }

        @Override
        public void run(Shmem shmem, Configuration configuration, int budget) {
            Interpreter.run(shmem, configuration.memory, type, calls(shmem.nPes()));
        }

        @Override
        public String toString() {
            return type + steps.stream().map(step -> "," + step).collect(Collectors.joining());
        }
    }

    /** A written check: a static method that takes a {@link Pe}. If it also takes a {@link Type}, it gets each. */
    record Check(Method method) implements Case {
        private static final List<Check> ALL = Stream.of(
                        HeapChecks.class,
                        RegionChecks.class,
                        TeamChecks.class,
                        TeamMemoryChecks.class,
                        TransferChecks.class,
                        ExtremeChecks.class,
                        WaitChecks.class,
                        CollectiveChecks.class,
                        PendingChecks.class,
                        ValueChecks.class,
                        AggregationChecks.class,
                        PollChecks.class,
                        ValueMailboxChecks.class,
                        GlobalChecks.class,
                        GatherPlanChecks.class,
                        OrderingChecks.class,
                        ThreadChecks.class,
                        MistakeChecks.class,
                        Evidence.class)
                .flatMap(type -> Arrays.stream(type.getDeclaredMethods()).sorted(Comparator.comparing(Method::getName)))
                .filter(method -> method.getModifiers() == Modifier.STATIC)
                .map(Check::new)
                .toList();

        /** In running order: the last is the configuration's evidence. */
        public static List<Check> all() {
            return ALL;
        }

        @Override
        public void run(Shmem shmem, Configuration configuration, int budget) {
            boolean typed = method.getParameterCount() == 2;
            for (Type type : typed ? List.of(Type.values()) : List.of(Type.LONGS)) {
                Pe pe = new Pe(shmem, configuration, budget);
                Api.invoke(method, null, typed ? new Object[] {pe, type} : new Object[] {pe});
                pe.freeAll();
            }
        }

        @Override
        public String toString() {
            return method.getDeclaringClass().getSimpleName() + "." + method.getName();
        }
    }

    /** The check that belongs to the configuration. */
    final class Evidence {
        private Evidence() {}

        static void theConfiguredProtocolRan(Pe pe) {
            pe.configuration.evidence.accept(pe);
        }
    }
}
