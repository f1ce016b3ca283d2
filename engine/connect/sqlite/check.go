package sqlite

/*
// These are in the SQLite that the driver links, which offers neither to Go.
int sqlite3_db_cacheflush(void *db);
int sqlite3_db_status(void *db, int what, int *current, int *highest, int reset);
*/
import "C"

import (
	"context"
	"errors"
	"reflect"

	"github.com/mattn/go-sqlite3"
)

// Check also writes the changed pages, unless this is a dry run. That takes the lock and the room that the commit needs.
func (c *conn) Check(context.Context) error {
	if !c.begun {
		return nil
	}
	const deferredKeys = 10 // SQLITE_DBSTATUS_DEFERRED_FKS
	db := reflect.ValueOf(c.raw).Elem().FieldByName("db").UnsafePointer()
	var broken, highest C.int
	if C.sqlite3_db_status(db, deferredKeys, &broken, &highest, 0); broken != 0 {
		return errors.New("FOREIGN KEY constraint failed")
	}
	if c.span != nil && c.span.Dry {
		return nil
	}
	if code := C.sqlite3_db_cacheflush(db); code != 0 {
		return c.explain(sqlite3.Error{Code: sqlite3.ErrNo(code) & sqlite3.ErrNo(sqlite3.ErrNoMask)})
	}
	return nil
}
