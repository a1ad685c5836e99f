/** The log in the layout that users of Azure Data Factory build. Depends on {@code sql} and {@code write}. */
@NullMarked
package io.etltrail.jdbc.internal.adf;

import org.jspecify.annotations.NullMarked;
