package io.etltrail.jdbc.internal.manage;

import io.etltrail.internal.policy.CauseChain;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.regex.Pattern;

/** Suggests how to fix a failure to connect. */
final class ConnectAdvice {

    /**
     * Matches errors about a missing login library. mssql-jdbc has no codes for them, but names the library in every
     * language.
     */
    private static final Pattern LOGIN_LIBRARY = Pattern.compile("MSAL4J|mssql-jdbc_auth|com[./]azure[./]");

    private ConnectAdvice() {}

    static String on(RuntimeException failure) {
        List<Throwable> causes = CauseChain.rootFirst(failure);
        if (causes.stream().anyMatch(cause -> cause instanceof CertificateException)) {
            return "Java does not accept the server's certificate. Add its issuer to the trust store, and connect by a"
                    + " name that the certificate has. For SQL Server, see trustStore and hostNameInCertificate.";
        }
        if (causes.stream()
                .anyMatch(cause -> LOGIN_LIBRARY
                        .matcher(String.valueOf(cause.getMessage()))
                        .find())) {
            return "This kind of login needs azure-identity and its dependencies, or for Windows mssql-jdbc_auth. The"
                    + " command line takes them from the folder that ETLTRAIL_LIB names.";
        }
        return "Check that the database is up, and the URL and the credentials. Jobs go on meanwhile.";
    }
}
