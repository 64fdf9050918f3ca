package dev.jshmem.suite.global;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Shmem;
import dev.jshmem.global.Distribution;
import dev.jshmem.global.GlobalDoubles;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.suite.harness.Api;
import dev.jshmem.suite.harness.GlobalType;
import dev.jshmem.suite.harness.Type;
import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Files that real NumPy writes and reads. {@code -Dsuite.python=} names another Python than Debian's. */
@Timeout(300)
class NumPyTest {
    private static final String PYTHON = System.getProperty("suite.python", "/usr/bin/python3");

    private static final String COMMON = """
            import io, numpy as np
            types = dict(BYTES='i1', SHORTS='i2', INTS='i4', LONGS='i8', FLOATS='f4', DOUBLES='f8')
            def values(count, code):
                return (np.arange(count) * 37 % 251 - 125).astype(code)
            """;

    @TempDir
    Path directory;

    @BeforeAll
    static void needsNumPy() {
        Needs.that("'" + PYTHON + "' -c 'import numpy'", "it needs python3-numpy");
    }

    @Test
    void numPyReadsWhatIsSavedAndWouldWriteTheSameBytes() {
        Shmem.run(3, shmem -> {
            for (Type type : Type.values()) {
                for (Distribution distribution : List.of(
                        Distribution.block(0, 3),
                        Distribution.block(2, 3),
                        Distribution.cyclic(1000, 3),
                        Distribution.blockCyclic(1001, 7, 3),
                        Distribution.ofLengths(1000, 0, 2))) {
                    int length = (int) distribution.length();
                    Object array = new GlobalType(type).allocate(shmem.world(), distribution);
                    if (shmem.myPe() == 1) {
                        Api.call(array, "put", 0, values(type, length), 0, length);
                    }
                    Api.call(array, "save", directory.resolve(type + "-" + length + ".npy"));
                    Api.call(array, "free");
                }
            }
        });
        assertEquals("30\n", python("""
                same = 0
                for name, code in types.items():
                    for count in 0, 2, 1000, 1001, 1002:
                        path, expected, own = f'{name}-{count}.npy', values(count, code), io.BytesIO()
                        loaded = np.load(path)
                        assert loaded.dtype == expected.dtype and np.array_equal(loaded, expected), path
                        np.save(own, expected)
                        assert own.getvalue() == open(path, 'rb').read(), path
                        same += 1
                print(same)
                """));
    }

    @Test
    void everyTypeVersionOrderAndShapeIsLoaded() {
        List<String> names = python("""
                for name, code in types.items():
                    for version in 1, 2, 3:
                        for order in '<>':
                            for shape in (), (0,), (5, 0), (301,), (2, 3, 4):
                                count = int(np.prod(shape))
                                path = f'{name}-{count}-{version}{ord(order)}{len(shape)}.npy'
                                with open(path, 'wb') as file:
                                    array = values(count, order + code).reshape(shape)
                                    np.lib.format.write_array(file, array, version=(version, 0))
                                print(path)
                """).lines().toList();
        assertEquals(6 * 3 * 2 * 5, names.size());
        Shmem.run(2, shmem -> {
            for (String name : names) {
                String[] words = name.split("-", -1);
                Type type = Type.valueOf(words[0]);
                int length = Integer.parseInt(words[1]);
                Object array = new GlobalType(type).load(shmem.world(), directory.resolve(name));
                assertEquals(Distribution.block(length, 2), Api.call(array, "distribution"), name);
                Object loaded = type.newArray(length);
                Api.call(array, "getInto", 0, loaded, 0, length);
                assertArrayEquals(bytes(values(type, length)), bytes(loaded), name);
                Api.call(array, "free");
            }
        });
    }

    @Test
    void whatDoesNotFitIsRefusedOnEveryMemberAndTheJobGoesOn() {
        python("""
                np.save('good.npy', values(6, 'f8'))
                np.save('float32.npy', values(6, 'f4'))
                np.save('int64.npy', values(6, 'i8'))
                np.save('objects.npy', values(6, 'O'))
                np.save('fields.npy', np.zeros(6, [('\\u03b1', 'f8')]))
                np.save('fortran.npy', np.asfortranarray(values(6, 'f8').reshape(2, 3)))
                np.savez('archive.npz', x=values(6, 'f8'))
                open('short.npy', 'wb').write(open('good.npy', 'rb').read()[:-1])
                """);
        Map<String, String> faults = Map.of(
                "float32.npy", "type is '<f4'",
                "int64.npy", "type is '<i8'",
                "objects.npy", "type is '|O'",
                "fields.npy", "type is structured",
                "fortran.npy", "Fortran order",
                "archive.npz", "an .npz file",
                "short.npy", "it has 175 bytes, and an array of 6 elements needs 176");
        Shmem.run(3, shmem -> {
            faults.forEach((name, fault) -> {
                Path file = directory.resolve(name);
                String message = assertThrows(IOException.class, () -> GlobalDoubles.load(shmem.world(), file))
                        .getMessage();
                assertTrue(message.startsWith("PE " + shmem.myPe() + ": load: " + file + ": "), message);
                assertTrue(message.contains(fault), message);
            });
            assertEquals(
                    60,
                    GlobalDoubles.load(shmem.world(), directory.resolve("good.npy"))
                            .get(5));
        });
    }

    private static Object values(Type type, int count) {
        return type.arrayOf(
                IntStream.range(0, count).mapToDouble(i -> i * 37 % 251 - 125).toArray());
    }

    private static byte[] bytes(Object array) {
        return Type.memoryOf(array).toArray(ValueLayout.JAVA_BYTE);
    }

    private String python(String script) {
        Launch.Result result = Launch.command(Path.of(PYTHON), "-c", COMMON + script)
                .directory(directory)
                .run();
        assertEquals(0, result.status(), result.err());
        return result.out();
    }
}
