/** Connections, dialects and the schema. The other packages of the store depend on this one, and it on none of them. */
@NullMarked
package io.etltrail.jdbc.internal.sql;

import org.jspecify.annotations.NullMarked;
