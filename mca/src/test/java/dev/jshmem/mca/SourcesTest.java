package dev.jshmem.mca;

import static dev.jshmem.mca.Parameter.BTL;
import static dev.jshmem.mca.Parameter.BTL_TCP_IF_INCLUDE;
import static dev.jshmem.mca.Parameter.SYMMETRIC_SIZE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourcesTest {
    private static final String USER_FILE = ".jshmem/mca-params.conf";

    private final Properties properties = new Properties();
    private final Map<String, String> environment = new HashMap<>();

    @TempDir
    Path home;

    @BeforeEach
    void moveIn() {
        environment.put("HOME", home.toString());
        properties.setProperty("jshmem.home", home.toString());
    }

    @Test
    void eachSourceBeatsTheOnesBelowItAndIsNamed() throws IOException {
        assertEquals("the default", resolve().origin(SYMMETRIC_SIZE));
        assertSize(1, write("etc/jshmem-mca-params.conf", "symmetric_size = 1") + ", line 1");
        assertSize(2, write(USER_FILE, "symmetric_size = 99\n\nsymmetric_size=2") + ", line 3");
        String right = write("right", "symmetric_size = 3");
        environment.put("JSHMEM_PARAM_FILES", right);
        assertSize(3, right + ", line 1");
        String left = write("left", "symmetric_size = 4");
        environment.put("JSHMEM_PARAM_FILES", left + ":" + right);
        assertSize(4, left + ", line 1");
        int size = 5;
        for (String variable : List.of(
                "SHMEM_SYMMETRIC_HEAP_SIZE",
                "SMA_SYMMETRIC_SIZE",
                "SHMEM_SYMMETRIC_SIZE",
                "OMPI_MCA_symmetric_size",
                "JSHMEM_MCA_symmetric_size")) {
            environment.put(variable, Integer.toString(size));
            assertSize(size++, variable);
        }
        environment.putAll(Parameters.variablesFor("symmetric_size", "10"));
        assertEquals("10", environment.get("OMPI_MCA_symmetric_size"));
        assertSize(10, "oshrun's command line");
        properties.setProperty("shmem.symmetric_size", "11");
        assertSize(11, "-Dshmem.symmetric_size");
    }

    @Test
    void aScriptAroundThePeCanStillChangeWhatOshrunWasGiven() {
        environment.putAll(Parameters.variablesFor("btl", "vader,tcp"));
        environment.put("OMPI_MCA_btl", "tcp");
        assertEquals("OMPI_MCA_btl is 'tcp'", resolve().statement(BTL));
    }

    @Test
    void filesCanBeTurnedOffButNotMissing() throws IOException {
        write(USER_FILE, "nonsense");
        environment.put("JSHMEM_PARAM_FILES", "off");
        assertEquals(List.of(), resolve().notes());
        environment.put("JSHMEM_PARAM_FILES", home + "/none");
        assertTrue(refusal().startsWith("cannot read the JSHMEM_PARAM_FILES file " + home + "/none"), refusal());
    }

    @ParameterizedTest
    @ValueSource(strings = {"btl=tcp,self", "btl = tcp,self # why", "btl = \"tcp,self\" # why", "btl = “tcp,self”"})
    void aValueIsWhatStandsBetweenTheSignAndAComment(String line) throws IOException {
        write(USER_FILE, line);
        assertEquals("tcp,self", resolve().text(BTL));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            btl tcp                       | write one NAME = VALUE
            export JSHMEM_MCA_btl=tcp     | write one NAME = VALUE
            btl = "tcp                    | put the quotes around the whole value
            symetric_size = 1g            | there is no parameter 'symetric_size'. Did you mean symmetric_size?
            btl_tcp_if_inclde = ib0       | there is no parameter 'btl_tcp_if_inclde'. Did you mean btl_tcp_if_include?
            symmetric_size = lots         | write a number of bytes
            btl_tcp_port_min_v4 = 70000   | give btl_tcp_port_min_v4 a whole number from 0 to 65535
            """)
    void aBadLineIsRefusedEvenIfAVariableHidesIt(String line, String problem) throws IOException {
        environment.put("JSHMEM_MCA_symmetric_size", "1");
        String file = write(USER_FILE, "# title\n" + line);
        assertTrue(refusal().startsWith(file + ", line 2, '" + line + "': " + problem), refusal());
    }

    @Test
    void openMpisOwnNamesInOurFileGetANote() throws IOException {
        String file = write(USER_FILE, "pml = ucx");
        assertEquals(
                List.of("ignoring Open MPI's parameters, which mean nothing here: pml (" + file + ", line 1)."),
                resolve().notes());
    }

    @Test
    void aSlipAfterOurPrefixIsRefused() {
        environment.put("JSHMEM_MCA_chek", "1");
        assertTrue(refusal().startsWith("JSHMEM_MCA_chek is '1': there is no parameter 'chek'."), refusal());
    }

    @Test
    void openMpisFileIsNotFollowedButGetsANote() throws IOException {
        String file = write(".openmpi/mca-params.conf", "pml = ucx\n/* odd */\nbtl_tcp_if_include = ib0\nbtl = tcp");
        environment.put("JSHMEM_MCA_btl", "");
        assertFalse(resolve().isSet(BTL_TCP_IF_INCLUDE));
        assertTrue(resolve().notes().getFirst().startsWith(file + " sets btl_tcp_if_include for Open MPI"));
        write(USER_FILE, "");
        assertEquals(List.of(), resolve().notes());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            btl_tcp_port_min_v4=20000 btl_tcp_port_range_v4=100 | BTL_TCP_PORT_RANGE              | 20000-20099
            btl_tcp_port_min_v4=20000                           | BTL_TCP_PORT_RANGE              | 20000-65535
            btl_tcp_port_range_v4=10                            | BTL_TCP_PORT_RANGE              | 1024-1033
            btl_sm_single_copy_mechanism=none                   | BTL_VADER_SINGLE_COPY_MECHANISM | none
            smsc=xpmem,cma                                      | BTL_VADER_SINGLE_COPY_MECHANISM | cma
            smsc=^knem                                          | BTL_VADER_SINGLE_COPY_MECHANISM | cma
            smsc=^knem,cma                                      | BTL_VADER_SINGLE_COPY_MECHANISM | none
            smsc=^xpmem                                         | BTL_VADER_SINGLE_COPY_MECHANISM | ''
            btl_openib_if_include=mlx5_0:1,mlx5_1               | BTL_VERBS_DEVICE                | mlx5_0:1,mlx5_1
            btl_openib_gid_index=3                              | BTL_VERBS_GID_INDEX             | 3
            btl_openib_ib_service_level=2                       | BTL_VERBS_SERVICE_LEVEL         | 2
            btl_openib_ib_timeout=20                            | BTL_VERBS_TIMEOUT               | 20
            """)
    void openMpisNamesAreTranslatedIntoPreferences(String settings, Parameter parameter, String value) {
        for (String setting : settings.split(" ", -1)) {
            String[] sides = setting.split("=", 2);
            environment.putAll(Parameters.variablesFor(sides[0], sides[1]));
        }
        assertEquals(value, resolve().text(parameter));
        assertTrue(resolve().isPreference(parameter));
        assertEquals(
                settings.split("=", 2)[0] + " in oshrun's command line",
                resolve().origin(parameter));
    }

    @ParameterizedTest
    @CsvSource({
        "OMPI_MCA_btl_vader_single_copy_mechanism, xpmem, BTL_VADER_SINGLE_COPY_MECHANISM",
        "OMPI_MCA_btl_sm_single_copy_mechanism, emulated, BTL_VADER_SINGLE_COPY_MECHANISM",
        "OMPI_MCA_btl_openib_if_include, mlx5_0:x, BTL_VERBS_DEVICE",
        "OMPI_MCA_smsc, xpmem, BTL_VADER_SINGLE_COPY_MECHANISM",
        "OMPI_MCA_btl_tcp_port_range_v4, 0, BTL_TCP_PORT_RANGE",
        "OMPI_MCA_btl_openib_ib_service_level, 16, BTL_VERBS_SERVICE_LEVEL",
        "OMPI_MCA_odls_base_sigkill_timeout, -1, ODLS_BASE_SIGKILL_TIMEOUT",
        "SHMEM_SYMMETRIC_HEAP_SIZE, lots, SYMMETRIC_SIZE"
    })
    void anInheritedValueThatCannotBeFollowedGetsOneNote(String variable, String value, Parameter parameter) {
        environment.put(variable, value);
        Parameters parameters = resolve();
        assertFalse(parameters.isSet(parameter));
        assertEquals(1, parameters.notes().size());
        assertTrue(parameters.notes().getFirst().startsWith(variable + " is '" + value + "', which is ignored: "));
        assertTrue(parameters.describe().contains(value + "    from " + variable + ", and ignored\n"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"JSHMEM_MCA_smsc", "OMPI_MCA_check"})
    void aBadValueThatIsMeantForJShmemIsRefused(String variable) {
        environment.put(variable, "xpmem");
        assertTrue(refusal().startsWith(variable + " is 'xpmem': "), refusal());
    }

    @Test
    void aPreferenceThatTheHostCannotFollowGivesWayToAWeakerSource() throws IOException {
        write(USER_FILE, "btl_tcp_if_include = eth0");
        environment.put("OMPI_MCA_btl_tcp_if_include", "ib0");
        Parameters parameters = resolve().ignoring(BTL_TCP_IF_INCLUDE, "there is none.");
        assertEquals("eth0", parameters.text(BTL_TCP_IF_INCLUDE));
        assertEquals(
                List.of("OMPI_MCA_btl_tcp_if_include is 'ib0', which is ignored: there is none."), parameters.notes());
    }

    @Test
    void aMechanismThatIsLeftOutStaysOutWhereTheOtherDoesNotWork() {
        Parameter mechanism = Parameter.BTL_VADER_SINGLE_COPY_MECHANISM;
        environment.put("OMPI_MCA_smsc", "^cma");
        Parameters parameters = resolve().ignoring(mechanism, "there is no knem.");
        assertEquals("none", parameters.text(mechanism));
        assertEquals(List.of(), parameters.notes());
    }

    private void assertSize(long bytes, String origin) {
        assertEquals(bytes, resolve().size(SYMMETRIC_SIZE));
        assertTrue(resolve().describe().contains("symmetric_size = " + bytes + "    from " + origin + "\n"), origin);
    }

    private String refusal() {
        return String.valueOf(
                assertThrows(IllegalArgumentException.class, this::resolve).getMessage());
    }

    private Parameters resolve() {
        return Parameters.resolve(Map.of(), properties, environment);
    }

    private String write(String name, String text) throws IOException {
        Files.createDirectories(home.resolve(name).getParent());
        return Files.writeString(home.resolve(name), text).toString();
    }
}
