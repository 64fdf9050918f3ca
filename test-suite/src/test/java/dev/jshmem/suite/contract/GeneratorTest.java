package dev.jshmem.suite.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.SymmetricLongs;
import dev.jshmem.Team;
import dev.jshmem.suite.contract.Case.Generated;
import dev.jshmem.suite.harness.Type;
import dev.jshmem.suite.model.Call;
import dev.jshmem.suite.model.Call.Buffer;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.Shrinkable;

/** The generated programs are worth running: they reach the whole API, and do not lean on barriers. */
class GeneratorTest {

    private static List<Generated> generate() {
        return Contract.programs(Type.LONGS, 3, 1, 30).stream()
                .map(Shrinkable::value)
                .toList();
    }

    @Example
    void everyTransferAtomicAndCollectiveOccurs() {
        Set<String> missing = Stream.of(SymmetricLongs.class, Team.class)
                .flatMap(type -> Arrays.stream(type.getMethods()))
                .map(Method::getName)
                .filter(name ->
                        !name.matches("(wait|test|segment|is).*|length|slice|with|fill|toArray|signalFetch|config"))
                .filter(name -> !name.matches("allocate(Bytes|Shorts|Ints|Floats|Doubles)"))
                .collect(Collectors.toCollection(TreeSet::new));
        calls().map(Call::method).forEach(missing::remove);
        assertEquals(Set.of(), missing);
        assertTrue(calls().filter(call -> call.method().startsWith("put"))
                .flatMap(call -> call.arguments().stream())
                .anyMatch(argument -> argument instanceof Buffer buffer && buffer.before().length > 256 * 1024));
    }

    @Example
    void fencesAndFlagsOutnumberBarriers() {
        long fences = calls().filter(
                        call -> call.resolvesHazard() && call.method().equals("fence"))
                .count();
        long barriers = calls().filter(call -> call.pe() == 0 && call.method().matches("barrier.*|sync"))
                .count();
        assertTrue(fences > 3 * barriers, fences + " fences, " + barriers + " barriers");
    }

    @Example
    void aSeedOrACasesTextReplaysIt() {
        assertEquals(generate(), generate());
        generate().forEach(program -> assertEquals(program, Case.parse(program.toString())));
    }

    private Stream<Call> calls() {
        return generate().stream().flatMap(program -> program.calls(3).stream());
    }
}
