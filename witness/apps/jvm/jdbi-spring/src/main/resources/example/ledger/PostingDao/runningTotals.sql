select sum(amount) over (order by posted_at, id) from posting where account_id = :account
