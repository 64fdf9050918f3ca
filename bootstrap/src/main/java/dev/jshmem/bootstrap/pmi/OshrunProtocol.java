package dev.jshmem.bootstrap.pmi;

import java.net.InetAddress;

/**
 * What oshrun and its PEs add to PMI-1.
 *
 * <pre>
 * cmd=jshmem_hello secret=S rank=R pid=P   first on a connection; answered, once the job is not held, by
 *                                          cmd=jshmem_welcome rc=0 size=N barriers=B, or rc=1 msg=WHY
 * cmd=jshmem_joined                        from here on the job needs this PE
 * cmd=jshmem_left                          it has finalized
 * cmd=jshmem_alive waited=MS               how long it has waited; a write that fails tells it that oshrun is gone
 * cmd=jshmem_text value=BASE64             the next piece of a text, in UTF-8. One of the next three completes it
 * cmd=jshmem_failed lost=P                 a stack trace; P is the PE whose loss caused it, or -1
 * cmd=jshmem_exiting                       the stack of a call of System.exit
 * cmd=jshmem_doing                         what the PE is doing, in answer to:
 * cmd=jshmem_ask                           from oshrun, at any time after jshmem_joined
 * </pre>
 *
 * oshrun answers only the first, so any thread may send the others while an exchange is under way.
 */
public final class OshrunProtocol {
    /** The TCP port, on the IPv4 loopback address. */
    public static final String PORT_VARIABLE = "JSHMEM_PMI_PORT";

    /** With {@code --profile}: the directory in which PEs save their parts, for oshrun to find if the job fails. */
    public static final String PROFILE_PARTS_VARIABLE = "JSHMEM_PROFILE_PARTS";

    public static final String SECRET_VARIABLE = "JSHMEM_SECRET";
    public static final String RANK_VARIABLE = "JSHMEM_PE";
    public static final String SIZE_VARIABLE = "JSHMEM_NPES";
    public static final String LOCAL_SIZE_VARIABLE = "JSHMEM_LOCAL_SIZE";

    public static final InetAddress ADDRESS = InetAddress.ofLiteral("127.0.0.1");

    public static final String HELLO = "jshmem_hello";
    public static final String WELCOME = "jshmem_welcome";
    public static final String JOINED = "jshmem_joined";
    public static final String LEFT = "jshmem_left";
    public static final String ALIVE = "jshmem_alive";
    public static final String TEXT = "jshmem_text";
    public static final String FAILED = "jshmem_failed";
    public static final String EXITING = "jshmem_exiting";
    public static final String DOING = "jshmem_doing";
    public static final String ASK = "jshmem_ask";

    public static final int MAX_FAILURE_BYTES = 256 * 1024;
    public static final int NO_PE = -1;

    private OshrunProtocol() {}

    /** What that directory is called, for a run with this id. */
    public static String profilePartsName(String id) {
        return "jshmem-profile." + id + ".parts";
    }
}
