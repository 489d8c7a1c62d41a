/** Works out what DDL and procedures changed. */
@NullMarked
package io.icewake.spark.metadata;

import org.jspecify.annotations.NullMarked;
