/** The log in the layout of SSIS's sysssislog. Depends on {@code sql} and {@code write}. */
@NullMarked
package io.etltrail.jdbc.internal.ssis;

import org.jspecify.annotations.NullMarked;
