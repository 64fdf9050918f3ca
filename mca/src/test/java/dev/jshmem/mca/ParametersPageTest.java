package dev.jshmem.mca;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Generates docs/parameters.md from {@link Parameter}, and fails when the page differs. */
class ParametersPageTest {
    private static final String REGENERATE = "bin/mvn -q -Dquick test -pl mca -am -Ddocs.update";

    @Test
    void thePageIsCurrent() throws IOException {
        Path file = Path.of(System.getProperty("jshmem.checkout"), "docs", "parameters.md");
        String rows =
                Arrays.stream(Parameter.values()).map(ParametersPageTest::row).collect(Collectors.joining());
        String page = page(rows);
        if (Boolean.getBoolean("docs.update")) {
            Files.writeString(file, page);
        }
        assertEquals(page, Files.readString(file), "docs/parameters.md is stale. Run: " + REGENERATE);
    }

    private static String page(String rows) {
        return """
                # Parameters

                | Name | Type | Default | Job-wide | Meaning |
                |---|---|---|---|---|
                %s
                A job-wide parameter must have the same value on every PE.

                ## Setting one

                The first of these that gives a value wins. A malformed value is an error at start, which names its source.
                `oshmem_info --params` and `SHMEM_INFO=1` show each value and where it came from.

                1. The map of an embedded job: `Shmem.run(2, Map.of("symmetric_size", "1g"), program)`.
                2. A system property: `-Dshmem.symmetric_size=1g`.
                3. `oshrun --mca symmetric_size 1g`.
                4. JShmem's variable: `JSHMEM_MCA_symmetric_size=1g`.
                5. Open MPI's variable: `OMPI_MCA_symmetric_size=1g`. This is also how `mpirun --mca` arrives.
                6. The files of `oshrun --tune`.
                7. The standard's variable, `SHMEM_` before `SMA_`. Any value of it turns a flag on, even 0. Then Open MPI's
                   `SHMEM_SYMMETRIC_HEAP_SIZE`, and `MPIEXEC_TIMEOUT` for `job_timeout`.
                8. The files that `JSHMEM_PARAM_FILES` names, separated by `:` or `,`, from left to right.
                9. Your file, `~/.jshmem/mca-params.conf`.
                10. The installation's file, `etc/jshmem-mca-params.conf` beside `bin/`, for a PE that `oshrun` or `oshjava` starts.

                | Type | Values |
                |---|---|
                | flag | `1`, `true`, `yes` or `on`; `0`, `false`, `no` or `off` |
                | number | A whole number, 0 or more |
                | size | Bytes, with an optional fraction and suffix `k`, `m`, `g` or `t` for powers of 1024: `20m`, `3.1M` |

                ## Parameter files

                    # The cluster's fast network
                    btl_tcp_if_include = ib0
                    symmetric_size = 2g    # for each PE

                A value may stand in quotes. Of two lines for one name, the later wins. A file may have up to 4 MiB. A line with another
                form, an unknown name or a value of the wrong type is refused with its file, number and text. A name that only Open MPI
                has, such as `pml`, gets a note.

                Each PE reads the files on its own host, so give `JSHMEM_PARAM_FILES` absolute paths. The files that it names must
                exist. `JSHMEM_PARAM_FILES=off` reads no parameter file at all.

                ### Tune files

                `oshrun --tune a.conf,b.conf` reads files in the syntax of Open MPI 4 or 5, once, on the host where it runs. A line is
                either `NAME = VALUE` or any number of `--mca NAME VALUE` and `-x NAME=VALUE`. The last value wins. As in Open MPI, a
                variable for the same name wins over the file. `oshrun` then prints a note.

                    --mca btl_tcp_if_include ib0 -x OMP_NUM_THREADS=1
                    symmetric_size = 2g

                ## Settings that were made for Open MPI

                Sites and batch scripts often set `OMPI_MCA_` variables for Open MPI. JShmem follows those that it can, and PE 0
                prints one note for each that it cannot follow or that takes a transport away. The same value from `oshrun --mca`,
                `JSHMEM_MCA_` or a file is obeyed exactly, or refused. So is an `OMPI_MCA_` variable with a name that only JShmem has.

                | Inherited variable | Effect |
                |---|---|
                | `OMPI_MCA_btl=tcp,self` or `^openib` | Obeyed. The note names the transports that are not used |
                | `OMPI_MCA_btl=self,vader`, `^vader,tcp,openib,uct`, or any other list without TCP | The allowed transports come first. The others connect the PEs that those do not |
                | A transport or a copy mechanism that JShmem lacks, such as `xpmem` or `emulated`; a malformed value | Ignored |
                | A copy mechanism that does not work on a host; a `btl_tcp_if_include` or `btl_tcp_if_exclude` that leaves it no address | Ignored on that host. The first such host prints the note |

                `JSHMEM_MCA_btl=`, with an empty value, allows every transport whatever Open MPI's variable says, and ends the note.

                Open MPI's names in the table at the top work in every source. In one source, JShmem's own name wins.

                | Open MPI's name | Translation |
                |---|---|
                | `btl_tcp_port_min_v4`, `btl_tcp_port_range_v4` | The first port, 1024 by default, and the number of ports |
                | `smsc` | If the list allows one of `knem` and `cma`, that one. If it allows both, the first that works |
                | `btl_openib_if_include` | The devices to choose from. It is no demand for RDMA, so a host without them uses TCP |

                JShmem does not follow `~/.openmpi/mca-params.conf` or Open MPI's system-wide file. Their values were chosen for Open
                MPI's transports: `btl = ^openib` there usually selects UCX, and here it would turn RDMA off. If your file sets a
                parameter that JShmem has and no source above sets, such as `btl_tcp_if_include`, the job prints a note. Creating
                `~/.jshmem/mca-params.conf`, even empty, ends it. Open MPI 5's `mpirun` itself turns your file's lines into
                `OMPI_MCA_` variables, so under that launcher they count as inherited.

                ## The JVM's variables

                `JAVA_TOOL_OPTIONS`, `JDK_JAVA_OPTIONS` and `_JAVA_OPTIONS` reach the PEs unchanged. The JVMs of `oshrun` and
                `oshmem_info` take only the `-Dshmem.` properties from them, so a collector, a heap size or an agent there cannot stop
                the launcher. `JSHMEM_LAUNCHER_OPTIONS` gives options to those two JVMs alone, such as `-Xmx2g` to compile a very large
                source file.

                ## Changing this page

                It is generated by `ParametersPageTest` from the `Parameter` enum, and a test fails when it is stale. To regenerate it:

                    %s
                """.formatted(rows, REGENERATE);
    }

    private static String row(Parameter parameter) {
        String others =
                parameter.otherNames().isEmpty() ? "" : " Also `" + String.join("`, `", parameter.otherNames()) + "`.";
        return "| `%s` | %s | %s | %s | %s |\n"
                .formatted(
                        parameter.key(),
                        parameter.type().name().toLowerCase(Locale.ROOT),
                        parameter.defaultValue().isEmpty() ? "unset" : "`" + parameter.defaultValue() + "`",
                        parameter.isJobWide() ? "yes" : "no",
                        parameter.meaning().replace("|", "\\|") + others);
    }
}
